/** The columns of a grid: each learner at every value of the swept keys that it follows. */
import { findMetric, isScore, METRICS } from '../../core/metrics/catalogue.js';
import { columnName, findColumn } from '../../core/result.js';
import type { OptionValue, OptionValues } from '../../core/settings/options.js';
import { type ProtocolRequest, parseSetting } from '../../core/settings/protocol.js';
import { combinations, distinct, groupBy } from '../../core/support/collections.js';
import { UserError, unknownName } from '../../core/support/errors.js';
import type { Feedback } from '../../core/support/feedback.js';
import { findLearner } from '../../plugins/find.js';
import { chooseLearner, definitionOf, type LearnerRequest, ownCodesOf } from '../execution/learner.js';
import { checkRuns } from './limits.js';
import type { Cell, GridRequest } from './request.js';
import {
  type Assignment,
  ambiguityNotice,
  assignmentsOf,
  type GridLearner,
  isSettingName,
  type Key,
  keyId,
  route,
} from './routing.js';

export interface Column extends Omit<Cell, 'stream' | 'protocol'> {
  protocol: ProtocolRequest;
  /** Its place on each axis. */
  order: number[];
}

type Choice = Key & { value: OptionValue };

function choicesOf(assignments: Assignment[]): Choice[][] {
  checkRuns(assignments.reduce((product, { values }) => product * values.length, 1));
  return combinations(assignments.map(({ values, ...key }) => values.map((value) => ({ ...key, value }))));
}

function optionsIn(choices: Choice[]): OptionValues {
  return Object.fromEntries(choices.filter(({ setting }) => !setting).map(({ name, value }) => [name, value]));
}

function protocolIn(choices: Choice[]): ProtocolRequest {
  return Object.assign({}, ...choices.map(({ setting, value }) => setting && parseSetting(setting, value)));
}

/** A user's learner is started to declare its options only where that decides something. A wrapper takes those of every base that is named. */
async function gridLearner(learner: LearnerRequest, request: GridRequest): Promise<GridLearner> {
  const shared = [...Object.entries(request.set ?? {}), ...Object.entries(request.sweep ?? {})];
  const withOptions =
    request.protocol.tune !== undefined ||
    shared.some(([key]) => key !== 'labels') ||
    Object.keys(learner.options ?? {}).some(isSettingName);
  const wanted = { withVariants: Boolean(learner.variant), withOptions };
  const { name, wrap } = await findLearner(learner.name, wanted);
  const named = [...Object.entries(learner.options ?? {}), ...shared].filter(([key]) => /(^|\.)base$/.test(key));
  const bases = wrap ? named.flatMap(([, values]) => values) : [];
  const forms = bases.length > 0 ? bases.map((base) => ({ name, options: { base } })) : [{ name }];
  const definitions = await Promise.all(forms.map((form) => definitionOf(form, wanted)));
  const isOwn = (await Promise.all(forms.map(ownCodesOf))).flat().length > 0;
  const declared = definitions.every(({ options }) => options);
  const optionNames = declared ? definitions.flatMap(({ options = {} }) => Object.keys(options)) : undefined;
  return { ...learner, name, definition: definitions[0], optionNames, isOwn };
}

function checkNames(learners: GridLearner[], { view = {} }: GridRequest): void {
  const columns = learners.map(columnName);
  const twice = columns.find((column, at) => columns.indexOf(column) < at);
  if (twice !== undefined) {
    throw new UserError(
      `Two learners would share the column "${twice}".`,
      'a name for each, as in --learners a=linear,b=linear',
    );
  }
  for (const [kind, names] of [
    ['baseline', [view.baseline ?? []].flat()],
    ['reference', view.reference ?? []],
  ] as const) {
    const unknown = names.find((name) => !findColumn(learners, name));
    if (unknown !== undefined) throw unknownName(kind, unknown, columns);
  }
}

/** Times and sizes differ from machine to machine, and held-out rows are scored only after the run. */
function tuningMetric({ view }: GridRequest): string {
  const metric = findMetric(view?.metric);
  if (isScore(metric) && metric !== METRICS.holdout) return metric.name;
  throw new UserError(
    `--tune cannot choose by ${metric.name}.`,
    'a --metric that scores predictions, such as accuracy or f1',
  );
}

/** The options that `--tune` chooses among: those that are swept, or else the learner's own grid without what is set. */
function tunedAssignments({ definition, variant }: GridLearner, given: Assignment[]): Assignment[] {
  const swept = given.filter(({ setting, values }) => !setting && values.length > 1);
  if (swept.length > 0) return swept;
  const fixed = [
    ...given.map(keyId),
    ...Object.keys(definition.variants?.[variant ?? '']?.options ?? {}).map((key) => `option.${key}`),
  ];
  return Object.entries(definition.tuning ?? {})
    .map(([name, values = []]) => ({ name, isBare: false, values: [...values] }))
    .filter((one) => !fixed.includes(keyId(one)));
}

async function candidatesOf(learner: GridLearner, fixed: OptionValues, tuned: Assignment[]): Promise<OptionValues[]> {
  const candidates: OptionValues[] = [];
  for (const choices of choicesOf(tuned)) {
    const { record } = await chooseLearner({ ...learner, options: { ...fixed, ...optionsIn(choices) } });
    candidates.push(Object.fromEntries(tuned.map(({ name }) => [name, record.options[name]])));
  }
  return groupBy(candidates, (options) => options).map(([first]) => first);
}

async function columnsOf(
  learner: GridLearner,
  given: Assignment[],
  axes: Key[],
  request: GridRequest,
): Promise<Column[]> {
  const tunes = request.protocol.tune !== undefined;
  const tuned = tunes ? tunedAssignments(learner, given) : [];
  const untuned = given.filter((one) => !tuned.includes(one));
  const valuesOn = (axis: Key): OptionValue[] => untuned.find((one) => keyId(one) === keyId(axis))?.values ?? [];
  const followed = axes.filter((axis) => valuesOn(axis).length > 1);
  const columns: Column[] = [];
  for (const choices of choicesOf(untuned)) {
    const valueOn = (axis: Key): OptionValue => choices.find((one) => keyId(one) === keyId(axis))?.value as OptionValue;
    const options = optionsIn(choices);
    const chosen = await chooseLearner({ ...learner, options });
    const defaultLabels = request.defaultLabels ?? chosen.definition.defaultLabels;
    columns.push({
      learner: { ...chosen, definition: { ...chosen.definition, defaultLabels } },
      protocol: protocolIn(choices),
      tuning: tunes
        ? { candidates: await candidatesOf(learner, options, tuned), metric: tuningMetric(request) }
        : undefined,
      swept: followed.map((axis) => `${axis.name} ${valueOn(axis)}`),
      pinned: axes.filter((axis) => !followed.includes(axis)).map(({ name }) => name),
      order: axes.map((axis) => (followed.includes(axis) ? valuesOn(axis).indexOf(valueOn(axis)) : 0)),
    });
  }
  return groupBy(columns, ({ learner: { record }, protocol }) => [record, protocol]).map(([first]) => first);
}

export async function gridColumns(request: GridRequest, feedback: Feedback): Promise<Column[]> {
  const learners = await Promise.all(request.learners.map((learner) => gridLearner(learner, request)));
  checkNames(learners, request);
  const routed = [
    ...Object.entries(request.set ?? {}).map(([key, value]) => route(key, [value], learners)),
    ...Object.entries(request.sweep ?? {}).map(([key, values]) => route(key, distinct(values), learners)),
  ];
  const swept = routed.filter(
    ({ values, setting }) => values.length > 1 && (setting || request.protocol.tune === undefined),
  );
  const axes = groupBy(swept, keyId).map(([first]) => first);
  const given = learners.map((learner) => assignmentsOf(learner, routed));
  const fromFlag = (key: Key): boolean => key.name === 'labels' && request.sweep?.labels !== undefined;
  const notices = learners.flatMap((learner, at) =>
    given[at].flatMap((key) => (fromFlag(key) ? [] : (ambiguityNotice(learner, key) ?? []))),
  );
  for (const notice of notices) feedback.notice(notice);
  const columns = await Promise.all(learners.map((learner, at) => columnsOf(learner, given[at], axes, request)));
  return columns.flat().sort((a, b) => a.order.map((place, at) => place - b.order[at]).find(Boolean) ?? 0);
}
