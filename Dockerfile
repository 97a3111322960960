FROM python:3.12-slim

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps --no-build-isolation . \
    && useradd --create-home --uid 1000 torikumi \
    && install --directory --owner=torikumi --mode=700 /data

# By number, so that an orchestrator can tell that it is not root.
USER 1000
WORKDIR /data
ENV TORIKUMI_DATA_DIR=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["torikumi", "serve", "--host", "0.0.0.0", "--port", "8000"]
