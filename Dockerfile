FROM python:3.14-slim

ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 KNOWZONES_DATA_DIR=/data NUMBA_CACHE_DIR=/data/kernels

COPY requirements.txt /source/
RUN pip install --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-deps /source \
    && useradd --uid 10001 --home-dir /data knowzones \
    && install --directory --owner knowzones --mode 700 /data

USER knowzones
WORKDIR /data
ENV KNOWZONES_LISTEN=0.0.0.0:8000
EXPOSE 8000
CMD ["knowzones", "manage", "web"]
