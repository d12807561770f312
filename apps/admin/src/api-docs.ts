import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { createOpenApiDocument } from '#platform/http';
import { version } from '#platform/runtime';
import type { Settings } from '#platform/settings';
import { openRoutesQuickly } from './open-routes-quickly';

function apiDocument(app: INestApplication, { basePath }: Settings): OpenAPIObject {
  const config = new DocumentBuilder()
    .setTitle('tminus')
    .setDescription('Errors are RFC 9457 problem documents. Times in answers are UTC.')
    .setVersion(version)
    .addServer(basePath || '/')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'API key' })
    .addSecurityRequirements('bearer')
    .build();
  return createOpenApiDocument(app, config);
}

/** The reference is at `/docs`, and its document at `/docs-json`. */
export function serveApiDocs(app: INestApplication, settings: Settings): void {
  SwaggerModule.setup('docs', app, () => apiDocument(app, settings), {
    customSiteTitle: 'tminus API',
    // YAML would be written anew for each request, from anyone, and hold up runs for 100 ms.
    raw: ['json'],
    swaggerOptions: {
      validatorUrl: null,
      // With every route and schema drawn, the page takes seconds to answer a click.
      docExpansion: 'none',
      defaultModelsExpandDepth: 0,
      plugins: [openRoutesQuickly],
    },
  });
}
