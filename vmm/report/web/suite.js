/* The filters of a suite's page. Without them it shows every run. */

/* Past so many rows, passes wait for a click, so that the other sections stay in reach. */
const FIRST_ROWS = 12;

const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('#runs tbody tr')]);
let unfolded = false;

/** @param {HTMLElement} row @returns {boolean} */
function isChosen(row) {
    const text = (row.textContent || '').toLowerCase();

    return ['', row.dataset.verdict].includes(chosenIn('by-verdict')) &&
        chosenIn('search').toLowerCase().split(' ').every(word => text.includes(word)) &&
        ['covers', 'tags', 'patient_groups'].every(list => chosenIn(`by-${list}`) === '' ||
            [...row.querySelectorAll(`.${list}`)].some(tag => tag.textContent === chosenIn(`by-${list}`)));
}

/** @returns {void} */
function filter() {
    let chosen = 0;
    let folded = 0;

    for (const row of rows) {
        row.hidden = !isChosen(row);
        chosen += Number(!row.hidden);
        folded += Number(row.classList.toggle('folded',
            !row.hidden && !unfolded && chosen > FIRST_ROWS && row.dataset.verdict === 'pass'));
    }
    byId('count').textContent =
        chosen < rows.length ? `${chosen} of ${rows.length} runs match the filter.` : '';
    byId('more').hidden = folded === 0;
    byId('more').textContent = `Show ${folded} more that passed`;
}

for (const title of document.querySelectorAll('section[id] h2')) {
    const section = /** @type {Element} */ (title.closest('section'));

    make(/** @type {Element} */ (document.querySelector('nav')), 'a', {href: `#${section.id}`},
        title.textContent || '');
}
byId('runs').addEventListener('input', filter);
byId('more').addEventListener('click', () => {
    unfolded = true;
    filter();
});
filter();
