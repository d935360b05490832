import { WHOLE_VOTE } from '../../../../kernels/trees/rows.js';
import { argmax } from '../../../support/arrays.js';
import type { Voter, Workspace } from '../tree/workspace.js';

/** What each member of an ensemble predicts for one row. */
export class MemberOpinions {
  /** For each member, its class, or -1 if it has no opinion. */
  readonly choices: Int32Array;
  /** For each member, its probability of that class. NaN if it has no opinion. */
  readonly confidences: Float64Array;
  /** For each class, the members that chose it. */
  private readonly tally: Int32Array;
  private readonly votes: Int32Array;
  private voters = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly members: readonly Voter[],
  ) {
    this.choices = new Int32Array(members.length);
    this.confidences = new Float64Array(members.length);
    this.tally = new Int32Array(workspace.shape.classes);
    this.votes = new Int32Array(workspace.shape.classes);
  }

  /** Asks every member about a row of the piece. Tells whether any has an opinion. */
  gather(row: number): boolean {
    const { members, tally } = this;
    const { piece } = this.workspace;
    piece.clearVotes(1);
    tally.fill(0);
    this.voters = 0;
    for (let member = 0; member < members.length; member++) {
      piece.addVotes(members[member].root, row, row + 1, members[member].voteShare * WHOLE_VOTE);
      let choice = -1;
      let largest = 0;
      let total = 0;
      for (let label = 0; label < tally.length; label++) {
        const evidence = piece.firstEvidence(label);
        total += evidence;
        if (evidence <= largest) continue;
        largest = evidence;
        choice = label;
      }
      this.choices[member] = choice;
      this.confidences[member] = largest / total;
      if (choice < 0) continue;
      tally[choice]++;
      this.voters++;
    }
    return this.voters > 0;
  }

  /** The ensemble's class, by the weighted vote. */
  winner(): number {
    this.workspace.piece.readVotes(this.votes, 0, 1);
    return argmax(this.votes);
  }

  /** The class that most of the other members chose. */
  choiceOfOthers(member: number): number {
    const own = this.choices[member];
    if (own >= 0) this.tally[own]--;
    const choice = argmax(this.tally);
    if (own >= 0) this.tally[own]++;
    return choice;
  }

  /** Of the other members that have an opinion, the fraction that chose a class. NaN if there are none. */
  agreementOfOthers(member: number, label: number): number {
    const own = this.choices[member];
    return (this.tally[label] - +(own === label)) / (this.voters - +(own >= 0));
  }
}
