/* What the scripts of both pages use. Text only ever goes in as text, never as markup. */
/* exported byId, chosenIn, make */

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * What a field holds; nothing if the page lacks it.
 * @param {string} id @returns {string}
 */
function chosenIn(id) {
    const field = /** @type {HTMLInputElement | null} */ (document.getElementById(id));

    return field === null ? '' : field.value;
}

/**
 * @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes
 * @param {string} [text] @returns {HTMLElement}
 */
function make(parent, tag, attributes, text) {
    const space = tag === 'svg' ? 'http://www.w3.org/2000/svg' : parent.namespaceURI;
    const child = /** @type {HTMLElement} */ (document.createElementNS(space, tag));

    for (const [name, value] of Object.entries(attributes)) {
        child.setAttribute(name, String(value));
    }
    child.textContent = text || '';
    return parent.appendChild(child);
}
