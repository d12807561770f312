import { type DiscoveryService, MetadataScanner } from '@nestjs/core';
import { StartupError } from '#platform/runtime';
import type { Handler } from './handler';
import { HANDLER_METADATA, type HandlerMetadata } from './job-handler.decorator';

/** The methods of an application's providers and controllers that are marked as handlers. */
export function* decoratedHandlers(discovery: DiscoveryService): Generator<Handler> {
  const scanner = new MetadataScanner();
  const seen = new Set<unknown>();
  for (const wrapper of [...discovery.getProviders(), ...discovery.getControllers()]) {
    const instance: unknown = wrapper.instance;
    if (typeof instance !== 'object' || instance === null || seen.has(instance)) continue;
    seen.add(instance);

    const prototype = Object.getPrototypeOf(instance) as Record<string, Handler['call']> | null;
    for (const methodName of scanner.getAllMethodNames(prototype)) {
      const method = prototype?.[methodName] as Handler['call'];
      const found = Reflect.getMetadata(HANDLER_METADATA, method) as HandlerMetadata | undefined;
      if (!found) continue;
      // Nest keeps only a stand-in for these, whose constructor has never run.
      if (wrapper.isTransient || !wrapper.isDependencyTreeStatic()) {
        const scope = wrapper.isTransient ? 'transient' : 'request-scoped';
        throw new StartupError(`The handler "${found.name}" is on a ${scope} provider`);
      }
      yield { ...found, call: method.bind(instance) };
    }
  }
}
