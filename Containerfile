# podman build -t msiseq.invalid/msiseq:0.3.0 .
# The .invalid domain cannot be registered, so nobody can publish an image of this name.
# BASE is Debian 12, or an image built on it.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS runtime
# Nextflow measures its tasks with ps. It and Galaxy also need bash and coreutils, which Debian has.
# The font is for Chinese, Japanese and Korean names in reports.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-wqy-microhei procps python3 \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --user-group --home-dir /tmp msiseq \
    && install --directory --owner msiseq --group msiseq /data

FROM runtime AS build
# Two of pyranges' dependencies have wheels for amd64 only. Elsewhere, as on ARM, they are compiled.
ARG TARGETARCH
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates python3-venv \
    $([ "$TARGETARCH" = amd64 ] || echo gcc libc6-dev python3-dev)
WORKDIR /source
COPY . .
# pip also writes the bytecode, which a read-only image cannot do later.
RUN python3 -m venv /opt/msiseq \
    && /opt/msiseq/bin/pip install --no-cache-dir --only-binary :all: --constraint constraints.txt . \
        $([ "$TARGETARCH" = amd64 ] || echo --no-binary ncls,sorted-nearest) \
    && /opt/msiseq/bin/pip uninstall --yes pip setuptools \
    && find /opt/msiseq -type d -name tests -prune -exec rm -r {} + \
    && find /opt/msiseq -type f \( -name '*.c' -o -name '*.pyx' -o -name '*.pyi' \) -delete

FROM runtime
LABEL org.opencontainers.image.title="msiseq" \
    org.opencontainers.image.description="Microsatellite instability of a tumour, from its somatic VCF or MAF" \
    org.opencontainers.image.licenses="MIT"
COPY --from=build /opt/msiseq /opt/msiseq
ENV PATH=/opt/msiseq/bin:$PATH LANG=C.UTF-8 MPLCONFIGDIR=/tmp/matplotlib
USER 1000:1000
WORKDIR /data
# No entry point: Nextflow and Galaxy start their own shell scripts.
CMD ["msiseq", "--help"]
