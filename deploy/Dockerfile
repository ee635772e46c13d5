# From the project's root: docker build --file deploy/Dockerfile --tag loregate .
FROM node:22-bookworm-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends git
WORKDIR /source
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates git tini \
 && rm -rf /var/lib/apt/lists/* \
 && git config --system --add safe.directory '*' \
 && install --directory --owner node --mode 700 /data \
 && ln -s /opt/loregate/dist/loregate.js /usr/local/bin/loregate
COPY --from=build /source/package.json /opt/loregate/
COPY --from=build /source/node_modules /opt/loregate/node_modules
COPY --from=build /source/dist /opt/loregate/dist
USER node
ENV LOREGATE_HOME=/data
EXPOSE 8190
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8190/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
# tini collects the processes that upstreams leave behind.
ENTRYPOINT ["tini", "--", "loregate"]
CMD ["serve", "--host", "0.0.0.0"]
