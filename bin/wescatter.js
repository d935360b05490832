#!/usr/bin/env node
import { createRequire } from 'node:module';

await createRequire(import.meta.url)('./program.cjs').main(process.argv.slice(2));
