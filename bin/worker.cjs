// The entry of a worker thread. It runs the same script as the command line, and so starts from its bytecode too.
module.exports = require('./program.cjs').workerEntry();
