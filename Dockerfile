# Debian 13, since uWebSockets.js needs glibc 2.38 to load unpatched.
ARG BASE=node:24-trixie-slim

FROM ${BASE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/setup.mjs

FROM ${BASE} AS packages
WORKDIR /app
COPY package.json package-lock.json ./
# Omitting only dev would keep vitest and its bundler, which better-auth names as an optional peer.
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund
# The package carries an addon for each of 20 platforms and Node versions.
RUN addon="$(node -p '`uws_${process.platform}_${process.arch}_${process.versions.modules}.node`')" \
  && find node_modules/uWebSockets.js -name 'uws_*.node' ! -name "$addon" -delete \
  && node -e 'require("uWebSockets.js")'

FROM ${BASE}
WORKDIR /app
COPY --from=packages /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
# A new volume takes the owner and mode of the folder that it is mounted on.
RUN ln -s /app/dist/cli/main.js /usr/local/bin/threatseal \
  && install -d -o node -g node -m 700 /var/lib/threatseal
ENV NODE_ENV=production HOST=0.0.0.0 THREATSEAL_DATA_DIR=/var/lib/threatseal
# The base image's user `node`, by number so that an orchestrator can tell that it is not root.
USER 1000:1000
EXPOSE 8080
ENTRYPOINT ["threatseal"]
CMD ["gateway"]
