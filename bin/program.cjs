// Loads the bundled command line with the bytecode that the build saved, which takes a third off a short command.
// Node 20 cannot cache a module's bytecode by itself. Under another version of Node, V8 compiles the source instead.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, '..', 'dist', 'program.js');
const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: readFileSync(`${filename}.bytecode`),
});

module.exports = { ...script.runInThisContext()(createRequire(filename), filename), script };
