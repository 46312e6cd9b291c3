/* Draws lanes on one time axis, as SVG so that it prints sharply. */
/* exported drawPlot, spanText, numberText, GUTTER */

/**
 * @typedef {{from: number, to: number, width: number}} View
 * @typedef {{svg: Element, view: View, end: number, x: (time: number) => number}} Sheet
 */

const GUTTER = 270;
const AXIS_HEIGHT = 24;
const GRAPH_HEIGHT = 66;
const ROW_HEIGHT = 22;
const COLOURS = ['#1f5fa8', '#1d2733', '#0d8a86', '#8a5bb8'];

/** @param {number} number @returns {string} */
function numberText(number) {
    return String(Number.isInteger(number) ? number : Number(number.toPrecision(5)));
}

/** @param {number} seconds @returns {string} */
function spanText(seconds) {
    const [factor, unit] = seconds >= 1 || seconds === 0 ? [1, 's'] : seconds >= 1e-3 ? [1e3, 'ms'] : [1e6, '\u00b5s'];

    return `${Number((seconds * factor).toPrecision(4))} ${unit}`;
}

/**
 * Rounded down, so that no margin looks wider than it was.
 * @param {number} seconds @returns {string}
 */
function marginText(seconds) {
    const nanoseconds = Math.round(seconds * SECOND);

    return spanText((nanoseconds - nanoseconds % 10 ** Math.max(String(nanoseconds).length - 4, 0)) / SECOND);
}

/** @param {number} seconds @param {number} step @returns {string} */
function tickText(seconds, step) {
    if (step < 60) {
        return `${Number(seconds.toFixed(9))} s`;
    }
    const [hours, minutes] = [Math.floor(seconds / 3600), seconds % 3600 / 60];

    return [hours > 0 ? `${hours} h` : '', minutes > 0 || hours === 0 ? `${minutes} min` : ''].join(' ').trim();
}

/** @param {Sheet} sheet @param {number} height @returns {void} */
function drawAxis({svg, view, x}, height) {
    const least = (view.to - view.from) * 100 / (view.width - GUTTER);
    const unit = least > 3600 ? 3600 : 1;
    const decade = unit * 10 ** Math.floor(Math.log10(least / unit));
    const steps = least > 30 && unit === 1 ? [60, 120, 300, 600, 1800, 3600] : [1, 2, 5, 10].map(n => n * decade);
    const step = steps.find(each => each >= least) || least;

    for (let n = Math.ceil(view.from / step); n * step <= view.to; n++) {
        make(svg, 'path', {class: 'grid', d: `M${x(n * step)} ${AXIS_HEIGHT - 4}V${height}`});
        if (x(n * step) < view.width - 24) {
            make(svg, 'text', {class: 'scale', x: x(n * step), y: 13, 'text-anchor': 'middle'}, tickText(n * step, step));
        }
    }
}

/**
 * The part of a signal that is in view, with a point on each edge.
 * @param {Sheet} sheet @param {Point[]} points @returns {Point[]}
 */
function pointsInView({view, end}, points) {
    const cut = (/** @type {number} */ index, /** @type {number} */ time) => {
        const [point, next] = [points[index], points[index + 1]];
        const slopes = point.moving && !point.thinned && next && !isNaN(next.value);

        return {...point, time, value: point.value +
            (slopes ? (next.value - point.value) * (time - point.time) / (next.time - point.time) : 0)};
    };
    const to = Math.min(view.to, end);
    let [first, last] = [pointBefore(points, view.from), pointBefore(points, to)];

    /* A thinned stretch stands for its whole range, wherever it is cut. */
    while (first > 0 && points[first].thinned && points[first - 1].thinned) {
        first--;
    }
    while (last + 1 < points.length && points[last].thinned) {
        last++;
    }
    return [cut(first, Math.max(view.from, points[first].time)), ...points.slice(first + 1, last + 1),
        cut(last, Math.max(to, points[last].time))];
}

/**
 * @param {Sheet} sheet @param {Point[]} points @param {(value: number) => number} y
 * @returns {{line: string, bands: string, gaps: [number, number][]}}
 */
function outline({x}, points, y) {
    let [line, bands, drawing] = ['', '', false];
    /** @type {[number, number][]} */
    const gaps = [];

    for (let i = 0; i + 1 < points.length; i++) {
        const [point, first] = [points[i], i];

        while (point.thinned && i + 2 < points.length && points[i + 1].thinned) {
            i++;
        }
        const next = points[i + 1];
        const values = points.slice(first, i + 2).map(each => each.value);
        const known = values.filter(value => !isNaN(value));

        if ((point.thinned ? values : [point.value]).some(isNaN)) {
            gaps.push([x(point.time), x(next.time)]);
        }
        if (point.thinned && known.length > 0) {
            bands += `M${x(point.time)} ${y(Math.min(...known))}H${x(next.time)}V${y(Math.max(...known))}H${x(point.time)}z`;
        } else if (!isNaN(point.value)) {
            line += `${drawing ? 'L' : 'M'}${x(point.time)} ${y(point.value)}` +
                `L${x(next.time)} ${y(point.moving && !isNaN(next.value) ? next.value : point.value)}`;
        }
        drawing = !point.thinned && !isNaN(point.value);
    }
    return {line, bands, gaps};
}

/** @param {Sheet} sheet @param {[number, number][]} spans @param {number} top @param {number} height @returns {string} */
function boxes({view}, spans, top, height) {
    return spans.map(([left, right]) =>
        `M${Math.min(left, view.width - 2)} ${top}h${Math.max(right - left, 2).toFixed(1)}v${height}H${Math.min(left, view.width - 2)}z`).join('');
}

/** @param {Sheet} sheet @param {string} text @param {number} y @param {number} room @returns {HTMLElement} */
function drawLabel({svg}, text, y, room) {
    const label = make(svg, 'text', {x: 8, y}, text.length > room ? `${text.slice(0, room - 1)}\u2026` : text);

    make(label, 'title', {}, text);
    return label;
}

/** @param {Sheet} sheet @param {Signal} signal @param {number} top @returns {void} */
function drawLevel(sheet, signal, top) {
    const y = (/** @type {number} */ value) => top + (value ? 5 : ROW_HEIGHT - 5);
    const points = pointsInView(sheet, signal.points);
    const {line, bands} = outline(sheet, points, y);
    const group = make(sheet.svg, 'g', {color: '#46566a'});
    const high = points.slice(0, -1).flatMap((point, i) => point.value && !point.thinned ?
        [`M${sheet.x(point.time)} ${y(0)}V${y(1)}H${sheet.x(points[i + 1].time)}V${y(0)}z`] : []);

    drawLabel(sheet, signal.name, top + 15, 37);
    make(group, 'path', {class: 'area', d: high.join('') + bands});
    make(group, 'path', {class: 'trace dense', d: line + bands});
}

/** @param {Sheet} sheet @param {Signal[]} signals @param {number} top @returns {void} */
function drawGraph(sheet, signals, top) {
    const shown = signals.map(signal => pointsInView(sheet, signal.points));
    const values = shown.flat().map(point => point.value).filter(value => !isNaN(value));
    const low = values.reduce((a, b) => Math.min(a, b), Infinity);
    const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
    const y = (/** @type {number} */ value) =>
        Math.round(10 * (top + 11 + (GRAPH_HEIGHT - 22) * (high > low ? (high - value) / (high - low) : 0.5))) / 10;

    for (const value of values.length > 0 ? new Set([low, high]) : []) {
        make(sheet.svg, 'text', {class: 'scale', x: GUTTER - 8, y: y(value) + 4, 'text-anchor': 'end'}, numberText(value));
    }
    signals.forEach((signal, i) => {
        const {line, bands, gaps} = outline(sheet, shown[i], y);
        const group = make(sheet.svg, 'g', {color: COLOURS[i === 0 && signal.role === 'true' ? 1 : i]});
        const style = `trace ${signals.length > 1 ? signal.role : ''}`;
        const middle = top + GRAPH_HEIGHT / 2 + (i - (signals.length - 1) / 2) * 16;

        drawLabel(sheet, `${signal.name}${signal.unit ? ` (${signal.unit})` : ''}`, middle + 4, 27).setAttribute('x', '32');
        make(group, 'path', {class: style, d: `M8 ${middle}h18`});
        if (signal.role === 'shown') {
            make(group, 'path', {class: 'gap', d: boxes(sheet, gaps.filter(([left, right]) => right > left), top + 4, GRAPH_HEIGHT - 8)});
            for (const [left, right] of gaps.filter(gap => gap[1] - gap[0] > 70)) {
                make(group, 'text', {class: 'scale', x: (left + right) / 2, y: top + GRAPH_HEIGHT / 2 - 6, 'text-anchor': 'middle'}, 'missing');
            }
        }
        make(group, 'path', {class: 'area', d: bands});
        make(group, 'path', {class: 'trace dense', d: bands});
        make(group, 'path', {class: shown[i].length > 200 ? 'trace dense' : style, d: line});
    });
}

/** @param {Track} track @param {Mark} mark @returns {string} */
function noteOf(track, mark) {
    if (track.kind !== 'check' || track.limit <= 0) {
        return mark.text;
    }
    return mark.style === 'pass' ?
        `${spanText(mark.end - mark.start)} of ${spanText(track.limit)}, margin ${marginText(track.limit - (mark.end - mark.start))}` :
        mark.style === 'fail' ? `fail, deadline ${spanText(track.limit)}` : mark.style;
}

/** @param {Sheet} sheet @param {Track} track @returns {Mark[]} */
function marksInView({view}, track) {
    return track.marks.filter(mark => mark.start <= view.to && Math.max(mark.end, mark.start + track.limit) >= view.from);
}

/** @param {Sheet} sheet @param {Track} track @param {number} top @returns {void} */
function drawTrack(sheet, track, top) {
    const {svg, view, x} = sheet;
    const marks = marksInView(sheet, track);

    drawLabel(sheet, track.line > 0 ? `${track.line}: ${track.name}` : track.name, top + 15, 37);
    for (const style of new Set(marks.map(mark => mark.style))) {
        const alike = marks.filter(mark => mark.style === style && mark.end >= view.from);

        make(svg, 'path', {class: 'mark', 'data-verdict': style,
            d: boxes(sheet, alike.map(mark => [x(mark.start), x(mark.end)]), top + 6, ROW_HEIGHT - 12)});
    }
    marks.forEach((mark, i) => {
        const right = x(Math.max(mark.end, mark.start + track.limit));
        const note = noteOf(track, mark);
        const room = note.length * 6 + 12;
        const after = (i + 1 < marks.length ? x(marks[i + 1].start) : view.width) - right > room;
        const before = track.kind === 'check' && i === 0 && x(mark.start) - GUTTER > room;

        if (track.limit > 0 && mark.style !== 'inconclusive' && right - x(mark.start) > 3) {
            make(svg, 'path', {class: 'deadline', 'data-verdict': mark.style,
                d: `M${x(mark.start)} ${top + ROW_HEIGHT / 2}H${right}${mark.start + track.limit <= view.to ? 'm0 -7v14' : ''}`});
        }
        if (note !== '' && (after || before)) {
            make(svg, 'text', {class: 'note', 'data-verdict': mark.style, y: top + 15,
                x: after ? right + 6 : x(mark.start) - 6, 'text-anchor': after ? 'start' : 'end'}, note);
        }
    });
}

/** @param {Element} parent @param {Run} run @param {Lane[]} lanes @param {View} view @returns {void} */
function drawPlot(parent, run, lanes, view) {
    const heights = lanes.map(lane => lane.track || lane.signals[0].truth ? ROW_HEIGHT : GRAPH_HEIGHT);
    const height = heights.reduce((a, b) => a + b, AXIS_HEIGHT);
    const svg = make(parent, 'svg', {viewBox: `0 0 ${view.width} ${height}`, role: 'img', 'aria-label': 'The run over time'});
    const x = (/** @type {number} */ time) => Math.round(10 *
        (GUTTER + (view.width - GUTTER) * Math.min(Math.max((time - view.from) / (view.to - view.from), 0), 1))) / 10;
    const sheet = {svg, view, end: run.end, x};
    const stripes = make(svg, 'g', {});
    let top = AXIS_HEIGHT;

    drawAxis(sheet, height);
    for (const track of run.tracks.filter(each => each.kind === 'fault')) {
        make(svg, 'path', {class: 'shade', d: boxes(sheet,
            marksInView(sheet, track).map(mark => [x(mark.start), x(mark.end)]), AXIS_HEIGHT, height - AXIS_HEIGHT)});
    }
    lanes.forEach((lane, i) => {
        if (i % 2 === 0) {
            make(stripes, 'rect', {class: 'stripe', y: top, width: view.width, height: heights[i]});
        }
        if (lane.track) {
            drawTrack(sheet, lane.track, top);
        } else if (lane.signals[0].truth) {
            drawLevel(sheet, lane.signals[0], top);
        } else {
            drawGraph(sheet, lane.signals, top);
        }
        top += heights[i];
    });
    for (const finding of run.findings.filter(each => each.time >= view.from && each.time <= view.to).reverse()) {
        make(svg, 'path', {class: 'found', 'data-verdict': finding.verdict, d: `M${x(finding.time)} ${AXIS_HEIGHT - 6}V${height}`});
    }
}
