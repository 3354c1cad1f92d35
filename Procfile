web: python -m tipoff serve --update --host 0.0.0.0 --port ${PORT:-8000}
