// Loads the bundled command line with the bytecode that the build saved, which takes a third off a short command.
// Node 20 cannot cache a module's bytecode by itself.
const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, '..', 'dist', 'program.js');
// V8 accepts the bytecode of another release of Node that has the same V8, and then crashes. So the file's name says
// what made it, and anything else compiles the source.
const bytecodeFile = `${filename}.${process.version}-${process.versions.v8}-${process.platform}-${process.arch}.bytecode`;
const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined,
});

module.exports = { ...script.runInThisContext()(createRequire(filename), filename), script, bytecodeFile };
