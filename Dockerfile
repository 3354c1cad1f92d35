# docker build -t tipoff . && docker run -p 8000:8000 -v tipoff:/data tipoff
FROM python:3.13-slim
ENV TIPOFF_HOME=/data PORT=8000 PYTHONUNBUFFERED=1
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY tipoff tipoff
RUN python -m compileall -q tipoff && install -d -o 1000 /data
USER 1000
# The ledger is kept here, and cannot be made again.
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:$PORT/healthz')"
CMD exec python -m tipoff serve --update --host 0.0.0.0 --port $PORT
