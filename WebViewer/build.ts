/** `node build.ts DIRECTORY` bundles the viewer into DIRECTORY, and lists the files there for glib-compile-resources. */
import { build, type BuildOptions } from 'esbuild';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';

const COMMON_OPTIONS = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  target: 'es2022',
  minify: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/** Replaces `appDirectory` with index.html and the scripts and the style sheet that it loads. */
async function bundleApp(appDirectory: string): Promise<void> {
  await rm(appDirectory, { recursive: true, force: true });
  const { metafile } = await build({
    ...COMMON_OPTIONS,
    entryPoints: ['main.tsx'],
    outdir: appDirectory,
    // A content hash in each file name lets browsers cache the file as immutable.
    entryNames: '[name]-[hash]',
    splitting: true,
    format: 'esm',
    metafile: true,
  });
  const [script, output] = Object.entries(metafile.outputs).find(([, file]) => file.entryPoint === 'main.tsx') ?? [];
  if (!script || !output?.cssBundle) throw new Error('esbuild wrote no script or no style sheet for main.tsx.');
  // The plugin sends NAME.gz to a browser that accepts it, so that no request waits for compression.
  for (const name of await readdir(appDirectory))
    await writeFile(join(appDirectory, `${name}.gz`), gzipSync(await readFile(join(appDirectory, name)), { level: 9 }));
  const template = await readFile(join(import.meta.dirname, 'index.html'), 'utf8');
  const html = template.replace('main.js', basename(script)).replace('main.css', basename(output.cssBundle));
  await writeFile(join(appDirectory, 'index.html'), html);
}

async function writeResourceList(outputDirectory: string): Promise<void> {
  const appFiles = await readdir(join(outputDirectory, 'app'));
  const files = ['explorer.js', ...appFiles.map((name) => `app/${name}`)];
  const elements = files.map((name) => `<file compressed="${!name.endsWith('.gz')}">${name}</file>`).join('');
  const xml = `<gresources><gresource prefix="/ctc">${elements}</gresource></gresources>`;
  await writeFile(join(outputDirectory, 'files.xml'), xml);
}

if (process.argv.length !== 3) throw new Error('Usage: node build.ts OUTPUT_DIRECTORY');
const outputDirectory = resolve(process.argv[2]);
await bundleApp(join(outputDirectory, 'app'));
// Orthanc concatenates the scripts of all plugins, so this one must declare no globals.
await build({ ...COMMON_OPTIONS, entryPoints: ['explorer.ts'], outdir: outputDirectory, format: 'iife' });
await writeResourceList(outputDirectory);
