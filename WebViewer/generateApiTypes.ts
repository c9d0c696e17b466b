/** Generates Api/types.gen.ts from Docs/openapi.yaml. The build and `npm run lint` run it first. */
import { createClient } from '@hey-api/openapi-ts';
import { mkdtempDisposable, rename } from 'node:fs/promises';
import { join } from 'node:path';

// Several builds and the linter may run at once, so the file is written elsewhere and then renamed atomically.
await using scratch = await mkdtempDisposable(join(import.meta.dirname, '../node_modules/.api-types-'));
await createClient({
  input: join(import.meta.dirname, '../Docs/openapi.yaml'),
  output: { path: scratch.path, tsConfigPath: null },
  plugins: [{ name: '@hey-api/typescript', enums: 'javascript' }],
  logs: { level: 'silent', file: false },
});
await rename(join(scratch.path, 'types.gen.ts'), join(import.meta.dirname, 'Api/types.gen.ts'));
