/* The time axis of a run's page: what is in view, how the reader moves it, and the events there. */

const SHORTEST_VIEW = 1e-6;
const LISTED_EVENTS = 200;

const run = readRun(byId('timeline-data').textContent || '');
const plot = byId('plot');
const canvas = make(plot, 'div', {});
const cursor = make(plot, 'div', {class: 'cursor', hidden: ''});
const readout = make(plot, 'div', {class: 'readout', hidden: ''});

/* A little room after the end, where a failure often is. */
const horizon = Math.max(run.end * 1.03, SHORTEST_VIEW);

/** @type {View} */
const view = {from: 0, to: horizon, width: 0};
let lanes = lanesOf(run, false);
let dragStart = NaN;

/** @param {number} time @returns {string} */
function instantText(time) {
    const digits = view.to - view.from < 0.5 ? 6 : 3;

    /* Cut, not rounded, as in findings. */
    return `${(Math.floor(Math.round(time * SECOND) / 10 ** (9 - digits)) / 10 ** digits).toFixed(digits)} s`;
}

/** @param {Track} track @param {Mark} mark @returns {string} */
function eventText(track, mark) {
    const step = track.kind === 'steps' && document.getElementById(`line-${mark.text.split(' ').pop()}`);
    const text = track.kind === 'fault' ? `injected, until ${instantText(mark.end)}` :
        track.kind === 'check' ? `${mark.style}: ${track.name}` :
        step ? (step.textContent || '').replace(/^[\s-]+/, '') : mark.text;

    return (track.kind === 'log' && mark.style === 'in' ? '\u2192 ' : '') + text +
        (mark.count > 1 ? `   (and ${mark.count - 1} near it that were not kept)` : '');
}

/**
 * At one instant, a step comes before the fault that it starts, and a failure last.
 * @param {{track: Track, mark: Mark}} event @returns {number}
 */
function rank({track, mark}) {
    return track.kind === 'fault' ? 2 : track.kind === 'steps' ? 1 : track.kind === 'check' && mark.style !== 'pass' ? 3 : 0;
}

/**
 * Those nearest to the first finding, if it is in view.
 * @returns {void}
 */
function listEvents() {
    const wanted = chosenIn('event-filter').toLowerCase();
    const finding = run.findings.find(each => each.time >= view.from && each.time <= view.to);
    const events = run.tracks.flatMap(track => track.marks.map(
        mark => ({track, mark, time: track.kind === 'check' ? mark.end : mark.start})))
        .filter(({track, mark, time}) => time >= view.from && time <= view.to &&
            (wanted === '' || `${track.name} ${eventText(track, mark)}`.toLowerCase().includes(wanted)))
        .sort((a, b) => a.time - b.time || rank(a) - rank(b));
    const centre = finding ? events.filter(event => event.time <= finding.time).length : 0;
    const first = Math.max(Math.min(centre - LISTED_EVENTS / 2, events.length - LISTED_EVENTS), 0);
    const list = byId('events');

    list.textContent = '';
    const body = make(make(list, 'table', {}), 'tbody', {});
    for (const {track, mark, time} of events.slice(first, first + LISTED_EVENTS)) {
        const row = make(body, 'tr', {'data-verdict': mark.style});

        make(row, 'td', {class: 'number'}, instantText(time));
        make(row, 'td', {}, track.line > 0 ? `line ${track.line}` : track.name);
        make(make(row, 'td', {class: 'wide'}), 'code', {}, eventText(track, mark));
    }
    if (events.length === 0 || events.length > LISTED_EVENTS) {
        make(list, 'p', {class: 'quiet'}, events.length === 0 ? 'None.' :
            `${LISTED_EVENTS} of ${events.length}. Zoom in or filter to see the others.`);
    }
    const row = /** @type {HTMLElement | undefined} */ (body.children[centre - first - 1]);
    list.scrollTop = row ? row.offsetTop - list.clientHeight * 0.7 : 0;
}

/** @returns {boolean} */
function isThinnedInView() {
    const inView = (/** @type {number} */ time) => time >= view.from && time <= view.to;

    return lanes.some(lane => lane.track ? lane.track.marks.some(mark => mark.count > 1 && inView(mark.end)) :
        lane.signals.some(({points}) => points.slice(pointBefore(points, view.from), pointBefore(points, view.to) + 1)
            .some(point => point.thinned)));
}

/** @param {number} from @param {number} to @returns {void} */
function show(from, to) {
    const length = Math.min(Math.max(to - from, SHORTEST_VIEW), horizon);

    view.from = Math.min(Math.max(from, 0), horizon - length);
    view.to = view.from + length;
    view.width = Math.max(plot.clientWidth, 760);
    canvas.textContent = '';
    drawPlot(canvas, run, lanes, view);
    byId('shown-span').textContent =
        `${instantText(view.from)} to ${instantText(Math.min(view.to, run.end))} of ${instantText(run.end)}. ` +
        'Dashed: the truth behind a reading. Orange: a fault. A check\'s bar is the time taken, its whisker the deadline.' +
        (isThinnedInView() ? ' Some of this is thinned: a band spans the lowest to the highest value. manikin export gives every one.' : '');
    listEvents();
}

/** @param {number} factor @param {number} centre @returns {void} */
function zoom(factor, centre) {
    show(centre - (centre - view.from) * factor, centre + (view.to - centre) * factor);
}

/** @param {number} share @returns {void} */
function pan(share) {
    show(view.from + (view.to - view.from) * share, view.to + (view.to - view.from) * share);
}

/**
 * With all of the check that found it, and what led up to that.
 * @returns {void}
 */
function showFinding() {
    const {time, line} = run.findings[0];
    const marks = run.tracks.filter(track => line > 0 && track.line === line).flatMap(track => track.marks)
        .filter(mark => mark.style !== 'pass' && mark.start > 0);
    const lead = Math.max(2 * (time - Math.min(time, ...marks.map(mark => mark.start))), Math.min(time, 10));

    show(time > 1.5 * lead ? time - lead : 0, lead > 0 ? Math.min(time + lead / 4, horizon) : horizon);
}

/** @param {MouseEvent} event @returns {number} */
function timeAt(event) {
    const box = plot.getBoundingClientRect();
    const share = ((event.clientX - box.left) * view.width / box.width - GUTTER) / (view.width - GUTTER);

    return view.from + (view.to - view.from) * Math.min(Math.max(share, 0), 1);
}

/** @param {number} time @returns {number} */
function percentAt(time) {
    return 100 * (GUTTER + (view.width - GUTTER) * (time - view.from) / (view.to - view.from)) / view.width;
}

/** @param {Signal} signal @param {number} time @returns {string} */
function valueText(signal, time) {
    const index = pointBefore(signal.points, time);
    const [point, next] = [signal.points[index], signal.points[index + 1]];
    const value = point.value + (point.moving && next && !isNaN(next.value) ?
        (next.value - point.value) * (time - point.time) / (next.time - point.time) : 0);

    return point.thinned ? 'thinned here' : isNaN(value) ? 'missing' :
        signal.truth ? String(value !== 0) : `${numberText(value)} ${signal.unit}`;
}

/** @param {PointerEvent} event @returns {void} */
function point(event) {
    const time = timeAt(event);
    const other = isNaN(dragStart) ? time : dragStart;
    const left = percentAt(time);
    const signals = [...new Set(lanes.flatMap(lane => lane.signals))];

    cursor.hidden = false;
    readout.hidden = time > run.end;
    cursor.style.cssText = `left:${percentAt(Math.min(time, other))}%;width:${Math.abs(left - percentAt(other))}%`;
    readout.style.cssText = `top:${event.clientY - plot.getBoundingClientRect().top + 14}px;` +
        (left > 65 ? `right:${101 - left}%` : `left:${left + 1}%`);
    readout.textContent = other !== time ? spanText(Math.abs(time - other)) :
        [instantText(time), ...signals.map(signal => `${signal.name}: ${valueText(signal, time)}`)].join('\n');
}

/** @type {Record<string, () => void>} */
const actions = {
    'earlier': () => pan(-0.4),
    'later': () => pan(0.4),
    'zoom-in': () => {
        const finding = run.findings.find(each => each.time >= view.from && each.time <= view.to);

        zoom(0.5, finding ? finding.time : (view.from + view.to) / 2);
    },
    'zoom-out': () => zoom(2, (view.from + view.to) / 2),
    'whole': () => show(0, horizon),
    'to-finding': showFinding,
    'every-signal': () => {
        lanes = lanesOf(run, /** @type {HTMLInputElement} */ (byId('every-signal')).checked);
        pan(0);
    },
};

/** @type {Record<string, string>} */
const keys = {'ArrowLeft': 'earlier', 'ArrowRight': 'later', '+': 'zoom-in', '-': 'zoom-out', '0': 'whole'};

for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener('click', action);
}
for (const link of document.querySelectorAll('[data-time]')) {
    link.addEventListener('click', () => {
        const time = Number(link.getAttribute('data-time'));
        const half = Math.min(view.to - view.from, horizon / 4, 20) / 2;

        show(time - half, time + half);
    });
}
plot.addEventListener('keydown', event => event.key in keys && !event.ctrlKey && actions[keys[event.key]]());
plot.addEventListener('pointermove', point);
plot.addEventListener('pointerdown', event => {
    dragStart = event.button === 0 ? timeAt(event) : NaN;
});
plot.addEventListener('pointerleave', () => {
    cursor.hidden = readout.hidden = true;
});
window.addEventListener('pointerup', event => {
    const [start, end] = [dragStart, timeAt(event)];

    dragStart = NaN;
    if (Math.abs(end - start) > (view.to - view.from) / 200) {
        cursor.hidden = readout.hidden = true;
        show(Math.min(start, end), Math.max(start, end));
    }
});
plot.addEventListener('dblclick', actions.whole);
plot.addEventListener('wheel', event => {
    if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        zoom(event.deltaY > 0 ? 1.25 : 0.8, timeAt(event));
    }
}, {passive: false});
byId('event-filter').addEventListener('input', listEvents);
window.addEventListener('resize', () => pan(0));

byId('to-finding').hidden = run.findings.length === 0;
(run.findings.length > 0 && run.findings[0].verdict === 'fail' ? showFinding : actions.whole)();
