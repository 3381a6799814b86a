FROM python:3.15-slim

# torch's CPU build by default. The GPU worker passes PyPI here, whose build brings its own CUDA libraries.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1

COPY constraints.txt /src/
RUN pip install --no-deps --index-url "$TORCH_INDEX" --constraint /src/constraints.txt torch
COPY . /src/
RUN pip install --constraint /src/constraints.txt "/src[s3]" \
    && useradd --uid 10001 --create-home checkrail \
    && install --directory --owner checkrail --mode 700 /data /cache

USER checkrail
WORKDIR /home/checkrail
ENV CHECKRAIL_DATA=/data XDG_CACHE_HOME=/cache
EXPOSE 8000
CMD ["checkrail", "serve", "--host", "0.0.0.0"]
