// A Nest app that closes as soon as it has started, as in its own tests, and then has nothing to do.
const { Module } = require('@nestjs/common');
const { NestFactory } = require('@nestjs/core');
const { JobHandler, TminusModule } = require('tminus/nest');

class Handlers {
  run() {}
}
const { prototype } = Handlers;
JobHandler('brief')(prototype, 'run', Object.getOwnPropertyDescriptor(prototype, 'run'));

class App {}
Module({ imports: [TminusModule.forRoot(JSON.parse(process.argv[2]))], providers: [Handlers] })(
  App,
);

void NestFactory.createApplicationContext(App, { logger: false }).then((app) => app.close());
