/* Reads what timeline-data.c wrote, and decides what shares a lane. Times are in seconds from here on. */
/* exported readRun, lanesOf, pointBefore */

/**
 * @typedef {{time: number, value: number, moving: boolean, thinned: boolean}} Point
 * @typedef {{name: string, unit: string, role: string, truth: boolean, named: boolean, points: Point[]}} Signal
 * @typedef {{start: number, end: number, style: string, count: number, text: string}} Mark
 * @typedef {{kind: string, name: string, line: number, limit: number, marks: Mark[]}} Track
 * @typedef {{time: number, line: number, verdict: string}} Finding
 * @typedef {{end: number, signals: Signal[], tracks: Track[], findings: Finding[]}} Run
 * @typedef {{signals: Signal[], track?: Track}} Lane
 *
 * Times are in nanoseconds. A point is three numbers: the time since the one before, the value or
 * null, and flags. A mark is its start, length, style, count and text.
 * @typedef {{name: string, unit: string, role: string, truth: boolean, points: number[]}} StoredSignal
 * @typedef {Omit<Track, 'marks'> & {marks: [number, number, string, number, string][]}} StoredTrack
 * @typedef {{end: number, signals: StoredSignal[], tracks: StoredTrack[], named: number[],
 *     findings: Finding[]}} StoredRun
 */

const SECOND = 1e9;

/** @param {number[]} numbers @returns {Point[]} */
function readPoints(numbers) {
    const points = [];

    for (let i = 0, time = 0; i < numbers.length; i += 3) {
        time += numbers[i];
        points.push({time: time / SECOND, value: numbers[i + 1] === null ? NaN : numbers[i + 1],
            moving: (numbers[i + 2] & 1) !== 0, thinned: (numbers[i + 2] & 2) !== 0});
    }
    return points;
}

/** @param {StoredTrack} track @param {Finding[]} findings @returns {Track} */
function readTrack(track, findings) {
    /* A failure may have turned out to be inconclusive only once the run was over. */
    const finding = findings.find(each => track.line > 0 && each.line === track.line);
    const marks = track.marks.map(([start, length, style, count, text]) => ({
        start: start / SECOND, end: (start + length) / SECOND, count, text,
        style: style === 'fail' && finding ? finding.verdict : style}));

    return {...track, limit: track.limit / SECOND, marks: marks.sort((a, b) => a.start - b.start)};
}

/** @param {string} text @returns {Run} */
function readRun(text) {
    const stored = /** @type {StoredRun} */ (JSON.parse(text));
    const named = new Set(stored.named);

    return {
        end: stored.end / SECOND,
        signals: stored.signals.map(
            (signal, i) => ({...signal, named: named.has(i), points: readPoints(signal.points)})),
        tracks: stored.tracks.map(track => readTrack(track, stored.findings)),
        findings: stored.findings.map(finding => ({...finding, time: finding.time / SECOND})),
    };
}

/**
 * The index of the last point at or before a time, or 0.
 * @param {Point[]} points @param {number} time @returns {number}
 */
function pointBefore(points, time) {
    let low = 0;

    for (let high = points.length; high - low > 1;) {
        const middle = (low + high) >> 1;

        [low, high] = points[middle].time <= time ? [middle, high] : [low, middle];
    }
    return low;
}

/** @param {Signal} signal @param {boolean} all @returns {boolean} */
function isShown(signal, all) {
    const known = signal.points.some(point => !isNaN(point.value));

    return signal.name !== 'time' && signal.points.length > 0 && (known || signal.role === 'shown' && signal.named) &&
        (all || signal.named || signal.role !== 'other' && signal.points.length > 1);
}

/**
 * The truth of a reading has its unit and its last word; failing that, it is the only one with its unit.
 * One that the scenario left at its default serves only if there is no doubt.
 * @param {Signal} reading @param {Signal[]} signals @returns {Signal[]}
 */
function truthsOf(reading, signals) {
    const word = (/** @type {Signal} */ signal) => signal.name.split(/[._]/).pop();
    const alike = signals.filter(signal => signal.role === 'true' && !signal.truth &&
        (reading.unit === '' || signal.unit === reading.unit));
    const namesakes = alike.filter(signal => word(signal) === word(reading));
    const inUse = (/** @type {Signal[]} */ some) => some.filter(signal => isShown(signal, false));

    if (namesakes.length > 0) {
        return namesakes.length === 1 ? namesakes : inUse(namesakes).slice(0, 3);
    }
    return reading.unit !== '' && inUse(alike).length === 1 ? inUse(alike) : [];
}

/** @param {Run} run @param {boolean} all @returns {Lane[]} */
function lanesOf(run, all) {
    const signals = run.signals.filter(signal => isShown(signal, all));
    const readings = signals.filter(signal => signal.role === 'shown')
        .map(reading => ({signals: [reading, ...truthsOf(reading, run.signals.filter(signal => isShown(signal, true)))]}));
    const rest = signals.filter(signal => !readings.some(lane => lane.signals.includes(signal)));
    const alone = (/** @type {boolean} */ truth) =>
        rest.filter(signal => signal.truth === truth).map(signal => ({signals: [signal]}));
    const tracks = (/** @type {string} */ kind) => run.tracks.filter(track => track.kind === kind)
        .sort((a, b) => a.line - b.line).map(track => ({signals: [], track}));

    return [...readings, ...alone(false), ...alone(true),
        ...['text', 'fault', 'check', 'resets', 'steps', 'log'].flatMap(tracks)];
}
