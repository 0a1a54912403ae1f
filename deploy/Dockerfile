# From the repository's root: docker build -f deploy/Dockerfile -t wheelhouse .
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp \
 && npm install --global --prefix /opt/wheelhouse --ignore-scripts /tmp/wheelhouse-*.tgz

FROM node:24-bookworm-slim
# Agents can run the programs of this image: add your team's compilers and tools here.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends bubblewrap ca-certificates curl git openssh-client \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o node -g node -m 700 /var/lib/wheelhouse
COPY --from=build /opt/wheelhouse /opt/wheelhouse
ENV PATH=/opt/wheelhouse/bin:$PATH HOST=0.0.0.0 PORT=3000 WHEELHOUSE_DATA_DIR=/var/lib/wheelhouse
USER node
VOLUME /var/lib/wheelhouse
EXPOSE 3000
HEALTHCHECK --start-period=30s CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:$PORT/api/health"
ENTRYPOINT ["wheelhouse"]
CMD ["start"]
