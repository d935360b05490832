import { expect, test } from 'vitest';
import { EncodedRows } from '../../../src/kernels/linear/encoded-rows.js';
import { newLinearHeap } from '../../../src/kernels/linear/kernels.js';
import { QuarterSums } from '../../../src/kernels/wescatternet/quarter-sums.js';
import { expectClose, problem, SHAPES, total } from '../../support/plain-linear.js';

test.each(SHAPES)(
  'rows 300 to 700 of 1,000, with $numeric numbers, are summed by quarter and give their ranges',
  (shape) => {
    const { encoding, source, inputs } = problem(shape, 400);
    const rows = new EncodedRows(newLinearHeap(), encoding, 256, 256);
    const quarters = new QuarterSums(rows);
    quarters.start(1000);
    quarters.encodeFrom(source, 0, 256, 300);
    quarters.encodeFrom(source, 256, 144, 556);
    const { segments, ranges } = quarters.read();
    const column = (part, at) => part.map((input) => input[at]);
    for (const [quarter, part] of [[], inputs.slice(0, 200), inputs.slice(200), []].entries()) {
      expect(segments[quarter].rows).toBe(part.length);
      expectClose(
        segments[quarter].sums,
        inputs[0].map((_, at) => total(column(part, at))),
        1e-3,
      );
    }
    for (let at = 0; at < shape.numeric; at++) {
      const values = column(inputs, at);
      expectClose([ranges[at], ranges[rows.stride + at]], [Math.min(...values), Math.max(...values)], 1e-6);
    }
  },
);
