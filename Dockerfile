FROM node:26-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:26-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/assets assets
COPY --from=build /app/dist dist
RUN chmod +x dist/cli/main.js && ln -s /app/dist/cli/main.js /usr/local/bin/sayso && install -d -o node -m 700 /data
ENV SAYSO_HOME=/data SAYSO_HOST=0.0.0.0
USER node
VOLUME /data
EXPOSE 4141
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.SAYSO_PORT || 4141}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["sayso", "start"]
