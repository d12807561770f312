import { readFileSync } from 'node:fs';
import { Ajv, type ValidateFunction } from 'ajv';

const FORMATS = {
  password: true,
  date: /^\d{4}-\d\d-\d\d$/,
  'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/,
};

export interface Answer {
  method: string;
  /** From the root, with its query. */
  path: string;
  status: number;
  contentType: string | null;
  text: string;
}

/** Checks values against the document, in which a field that is not described counts as wrong. */
export class OpenApi {
  readonly document = JSON.parse(readFileSync(process.env.TEST_OPENAPI_FILE, 'utf8'));
  private readonly validators = new Map<object, ValidateFunction>();
  /** Those without parameters come first, so that `/jobs/bulk` is not taken for a job. */
  private readonly routes = Object.keys(this.document.paths)
    .sort((one, other) => one.split('{').length - other.split('{').length)
    .map((path) => ({ path, pattern: new RegExp(`^${path.replace(/{\w+}/g, '[^/]+')}/?$`) }));
  private readonly ajv = new Ajv({
    strict: false,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    code: { optimize: false },
    formats: FORMATS,
  });

  constructor() {
    for (const schema of Object.values<object>(this.document.components.schemas)) {
      Object.assign(schema, { additionalProperties: false });
    }
    this.ajv.addSchema({ components: this.document.components }, 'api');
  }

  faultOfValue(schema: object, value: unknown): string | undefined {
    if (!this.validators.has(schema)) {
      const referring = JSON.stringify(schema).replaceAll('"#/', '"api#/');
      this.validators.set(schema, this.ajv.compile(JSON.parse(referring)));
    }
    const validate = this.validators.get(schema);
    if (validate(value)) return undefined;
    const [{ instancePath, message, params }] = validate.errors;
    return `${instancePath} ${message} ${JSON.stringify(params)}`;
  }

  /** A route that does not exist may only be refused. */
  faultOfAnswer({ method, path, status, contentType, text }: Answer): string | undefined {
    const operation = this.routes
      .filter(({ pattern }) => pattern.test(path.split('?')[0]))
      .map((route) => this.document.paths[route.path][method.toLowerCase()])
      .find(Boolean);
    if (!operation) return status < 400 && method !== 'HEAD' ? 'has no operation' : undefined;
    const response = operation.responses[status];
    if (!response) return 'has a status that is not described';
    if (!response.content) return text ? 'has a body that is not described' : undefined;
    const media = response.content[contentType?.split(';')[0]];
    return media ? this.faultOfValue(media.schema, JSON.parse(text)) : `is ${contentType}`;
  }
}

let openApi: OpenApi | undefined;
const unchecked: Answer[] = [];

/** It is checked after the test, which it therefore neither slows nor can be swallowed by. */
export function checkLater(answer: Answer): void {
  // A thousand items of one form show nothing more than a few do, and the soak would keep a million.
  if (answer.text.length < 100_000) unchecked.push(answer);
}

export function checkAnswers(): void {
  const faults = unchecked.splice(0).flatMap((answer) => {
    const fault = (openApi ??= new OpenApi()).faultOfAnswer(answer);
    return fault ? `${answer.method} ${answer.path} (${answer.status}): ${fault}` : [];
  });
  if (faults.length === 0) return;
  const list = [...new Set(faults)].slice(0, 5).join('\n');
  throw new Error(`Answers differ from the OpenAPI document of the last build:\n${list}`);
}
