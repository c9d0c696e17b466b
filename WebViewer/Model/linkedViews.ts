/** One or two series side by side. When the reader moves one, the other follows along the centerline. */
import type { Lesion } from '../Api/types.gen.ts';
import { addScaled, subtractVectors } from '../Geometry/vector.ts';
import { findObservation } from './lesion.ts';
import type { ColonFiles, StudyFiles } from './study.ts';
import {
  estimateLocation,
  findLesionAtCursor,
  moveAlongCenterline,
  moveToTarget,
  type NavigationData,
  type NavigationTarget,
  type ViewState,
} from './viewState.ts';

/** A study that a side can display: today's, or a prior one. */
export interface Source {
  study: StudyFiles;
  colons?: ColonFiles;
  navigation: NavigationData;
  lesions: Lesion[];
  isPrior: boolean;
}

export interface Side {
  source: Source;
  state: ViewState;
}

export function createSource(
  study: StudyFiles,
  colons: ColonFiles | undefined,
  lesions: Lesion[],
  isPrior: boolean,
): Source {
  const navigation: NavigationData = {
    getCenterline: (seriesIndex) => colons?.get(seriesIndex)?.Centreline ?? [],
    getFlight: (seriesIndex) => colons?.get(seriesIndex)?.Flight,
    correspondences: study.result.Correspondences ?? [],
  };
  return { study, colons, navigation, lesions, isPrior };
}

/** Returns true if `a` and `b` are one lesion, or a lesion and the prior one that the reader paired with it. */
export function isSameLesion(a: Lesion, b: Lesion): boolean {
  return a === b || a.Pairings.some(({ Id }) => Id === b.Id) || b.Pairings.some(({ Id }) => Id === a.Id);
}

function estimateFollowerLocation(leader: Side, follower: Side): ReturnType<typeof estimateLocation> {
  return estimateLocation(
    leader.state,
    leader.source.navigation,
    follower.state.seriesIndex,
    follower.source.navigation,
  );
}

/** Returns the state of `follower` at the match of the lesion that `leader` shows, or else at the estimated location. */
function alignFollower(leader: Side, follower: Side, offsetMm: number): ViewState | undefined {
  const { source, state } = follower;
  const { seriesIndex } = state;
  const lesion = findLesionAtCursor(leader.state, leader.source.lesions);
  const match = source.lesions.find(
    (other) => lesion && isSameLesion(lesion, other) && findObservation(other, seriesIndex),
  );
  if (match) return moveToTarget(state, source.navigation, { lesion: match, seriesIndex });
  const estimate = estimateFollowerLocation(leader, follower);
  if (!estimate) return undefined;
  const movedState = moveAlongCenterline(
    state,
    source.navigation,
    estimate.distanceMm + offsetMm,
    leader.state.heading,
  );
  return { ...movedState, registrationWarning: estimate.warning };
}

/** Returns the state of `follower` after that of `leader` has changed from `previous`. */
function followLeader(previous: ViewState, leader: Side, follower: Side, offsetMm: number): ViewState {
  const { cursor, focalPoint, camera } = leader.state;
  const { state } = follower;
  const isRecentered = focalPoint !== previous.focalPoint;
  if (cursor === previous.cursor && !leader.state.viewpointObservationId)
    return isRecentered && state.cursor ? { ...state, focalPoint: [...state.cursor] } : state;
  // Scrolling moves both series by the same distance, so that they stay level where the cursor leaves the colon.
  const isScrolled = camera === previous.camera && !isRecentered;
  const alignedState = isScrolled ? undefined : alignFollower(leader, follower, offsetMm);
  if (alignedState) return alignedState;
  if (!cursor || !previous.cursor || !state.cursor) return state;
  return { ...state, cursor: addScaled(state.cursor, subtractVectors(cursor, previous.cursor), 1) };
}

export class LinkedViews {
  /** The first side always shows today's study. */
  readonly sides: Side[];
  /** The index of the side that the reader last moved. */
  activeIndex = 0;
  isLinked = true;
  /** The reader's correction of the second side's estimated distance from the anus. */
  #offsetMm = 0;

  constructor(side: Side) {
    this.sides = [side];
  }

  get activeSide(): Side {
    return this.sides[this.activeIndex];
  }

  /** Shows series `seriesIndex` of `source` on the second side, at the first side's location unless it is shown already. */
  showSecondSide(source: Source, seriesIndex: number): void {
    const current = this.sides.at(1);
    if (current?.source.study.id === source.study.id && current.state.seriesIndex === seriesIndex) {
      current.source = source;
      return;
    }
    const side = { source, state: moveToTarget({ seriesIndex, distanceMm: 0, heading: 1 }, source.navigation, {}) };
    this.sides[1] = { source, state: alignFollower(this.sides[0], side, 0) ?? side.state };
    this.#offsetMm = 0;
  }

  closeSecondSide(): void {
    this.sides.length = 1;
    this.activeIndex = 0;
  }

  /** Both sides must show today's study. */
  swapSides(): void {
    this.sides.reverse();
    this.activeIndex = 0;
    this.#offsetMm = -this.#offsetMm;
  }

  /** Linking retains the distance by which the reader has moved the sides apart, until a lesion is selected. */
  setLinked(isLinked: boolean): void {
    const [first, second] = this.sides;
    const estimate = second && estimateFollowerLocation(first, second);
    this.isLinked = isLinked;
    this.#offsetMm = estimate ? second.state.distanceMm - estimate.distanceMm : 0;
  }

  updateSide(index: number, computeState: (state: ViewState) => ViewState): void {
    const [leader, follower] = [this.sides[index], this.sides[1 - index]];
    if (!leader) return;
    const previous = leader.state;
    leader.state = computeState(previous);
    this.activeIndex = index;
    if (!follower || !this.isLinked) return;
    follower.state = followLeader(previous, leader, follower, index === 0 ? this.#offsetMm : -this.#offsetMm);
  }

  /** Moves the side that shows `target`, which is in today's study. If none does, the first side changes its series. */
  moveToTarget(target: NavigationTarget): void {
    const { lesion, seriesIndex } = target;
    const showsTarget = ({ source, state }: Side): boolean =>
      !source.isPrior &&
      (seriesIndex === undefined
        ? !lesion || findObservation(lesion, state.seriesIndex) !== undefined
        : seriesIndex === state.seriesIndex);
    const index = showsTarget(this.activeSide) ? this.activeIndex : Math.max(this.sides.findIndex(showsTarget), 0);
    if (lesion) this.#offsetMm = 0;
    this.updateSide(index, (state) => moveToTarget(state, this.sides[0].source.navigation, target));
  }
}
