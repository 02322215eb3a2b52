FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/threadline
WORKDIR /source
COPY requirements.txt ./
RUN /opt/threadline/bin/pip install --no-cache-dir --requirement requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY app app
COPY sql sql
COPY clients/browser clients/browser
RUN /opt/threadline/bin/pip install --no-cache-dir --no-deps . && /opt/threadline/bin/pip check

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --create-home --home-dir /data threadline
COPY --from=build /opt/threadline /opt/threadline
ENV PATH=/opt/threadline/bin:$PATH \
    THREADLINE_HOST=0.0.0.0 \
    THREADLINE_PORT=8000 \
    THREADLINE_DATA_DIR=/data/threadline
USER 10001:10001
WORKDIR /data
# /data holds the generated secret and, if a URL is unset, the embedded servers and their programs.
VOLUME /data
EXPOSE 8000
# The check uses /healthz and not /readyz, because a restart does not bring a database back.
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s \
    CMD python -c "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['THREADLINE_PORT'])); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"
ENTRYPOINT ["threadline"]
CMD ["serve"]
