/** What the process that runs a user's module has loaded. */
import { existsSync, readFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** Node lists CommonJS and JSON modules. Of ES modules only V8's debugger has a list, which a session reads without a port. */
function loadedPaths(): string[] {
  const paths = Object.keys(createRequire(import.meta.url).cache);
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url } }) => {
    if (url.startsWith('file:')) paths.push(fileURLToPath(url));
  });
  session.post('Debugger.enable');
  session.disconnect();
  return paths;
}

/** Call it before the module is loaded: the function that it returns leaves out the host's own files. */
export function watchModules(): () => { files: string[]; packages: Record<string, string> } {
  const ofHost = new Set(loadedPaths());
  return () => {
    const paths = [...new Set(loadedPaths())].filter((path) => !ofHost.has(path));
    const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
    const manifests = [...folders].map((folder) => join(folder, 'package.json')).filter((path) => existsSync(path));
    const packages = manifests.sort().map((path) => {
      const { name, version } = JSON.parse(readFileSync(path, 'utf8'));
      return [name, String(version)];
    });
    return { files: paths.filter((path) => !PACKAGE_FOLDER.test(path)), packages: Object.fromEntries(packages) };
  };
}
