/** Adds links to Orthanc Explorer, which runs jQuery 1.7 and jQuery Mobile 1.1. */

/** The subset of those versions' API that this script calls. */
interface JQuery {
  live(event: string, handler: (this: HTMLElement) => void): JQuery;
  on(events: string, handler: (this: HTMLAnchorElement) => void): JQuery;
  attr(attributes: Record<string, string>): JQuery;
  insertAfter(selector: string): JQuery;
  insertBefore(selector: string): JQuery;
  remove(): JQuery;
  button(): JQuery;
}

declare const $: {
  (selectorOrHtml: string, contextOrAttributes?: HTMLElement | Record<string, string>): JQuery;
  mobile: { pageData: { uuid: string } };
};

const APP_URL = '../ctc/app/';

function addLink(
  pageSelector: string,
  insertLink: (link: JQuery) => JQuery,
  label: string,
  getUrl: () => string,
): void {
  $(pageSelector).live('pagebeforeshow', function () {
    $('.ctc-link', this).remove();
    const link = $('<a>', { class: 'ctc-link', rel: 'external', href: getUrl(), text: label })
      .attr({ 'data-theme': 'e', 'data-icon': 'search' })
      // Explorer can navigate to another study without firing pagebeforeshow again.
      .on('mousedown focus click', function () {
        this.href = getUrl();
      });
    insertLink(link).button();
  });
}

addLink(
  '#study',
  (link) => link.insertAfter('#study-info'),
  'Colon CAD',
  () => `${APP_URL}#/studies/${$.mobile.pageData.uuid}`,
);
addLink(
  '#series',
  (link) => link.insertAfter('#series-info'),
  'Colon CAD',
  () => `${APP_URL}#/series/${$.mobile.pageData.uuid}`,
);
addLink(
  '#lookup',
  (link) => link.insertBefore('#lookup-form'),
  'Colon CAD worklist',
  () => APP_URL,
);
