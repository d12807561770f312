FROM node:22-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-slim
WORKDIR /app
COPY --from=build /source/package.json ./
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/prisma/migrations prisma/migrations
COPY --from=build /source/dist dist
RUN ln -s /app/dist/apps/cli/src/main.js /usr/local/bin/tminus

ENV NODE_ENV=production TMINUS_HOST=0.0.0.0
USER node
EXPOSE 8080
ENTRYPOINT ["tminus"]
CMD ["up"]
