web: python -m tipoff serve --host 0.0.0.0 --port ${PORT:-8000}
