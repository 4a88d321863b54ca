import { ROUTES } from '../../shared/contract/routes.ts';

/** Swagger UI draws some of its icons from `data:` addresses. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const PAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Threatseal API reference</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/swagger-ui.css">
<link rel="stylesheet" href="/docs/viewer.css">
<script defer src="/docs/swagger-ui-bundle.js"></script>
<script defer src="/docs/viewer.js"></script>
</head>
<body>
<main id="reference"></main>
<noscript>This page needs JavaScript. The same reference is in <a href="/openapi.json">openapi.json</a>.</noscript>
</body>
</html>
`;

export const SCRIPT = `// The viewer holds a whole answer in memory and colours it word by word, which a large one would freeze.
const MOST_COLOURED_CHARACTERS = 100000;
const spareTheBrowser = ({ React }) => ({
  statePlugins: {
    spec: { wrapSelectors: { allowTryItOutFor: () => (_state, path) => path !== '${ROUTES.getSnapshot.path}' } },
  },
  wrapComponents: {
    SyntaxHighlighter: (Coloured) => (props) =>
      props.children.length > MOST_COLOURED_CHARACTERS
        ? React.createElement('pre', { className: props.className }, props.children)
        : React.createElement(Coloured, props),
  },
});

SwaggerUIBundle({
  url: '/openapi.json',
  dom_id: '#reference',
  plugins: [spareTheBrowser],
  deepLinking: true,
  // Open, the list of schemas resolves all of them before the page answers a click.
  defaultModelsExpandDepth: 0,
  displayRequestDuration: true,
  persistAuthorization: false,
  queryConfigEnabled: false,
  validatorUrl: null,
});
`;

export const STYLE = `body { margin: 0; }
.swagger-ui .wrapper { max-width: 1180px; }
.swagger-ui .info { margin: 32px 0 8px; }
.swagger-ui .info li { margin: 6px 0; line-height: 1.5; }
.swagger-ui .info ul { padding-left: 20px; }
.swagger-ui .scheme-container { padding: 12px 0; box-shadow: none; }
.swagger-ui .markdown code, .swagger-ui .renderedMarkdown code { padding: 1px 4px; color: #1f3a5f; font-size: 0.9em; }
.swagger-ui .renderedMarkdown p { line-height: 1.5; }
.swagger-ui .response-col_links, .swagger-ui .response-control-media-type { display: none; }
.swagger-ui .parameter__name { white-space: nowrap; }
.swagger-ui .opblock-body td .renderedMarkdown { font-size: 14px; }
.swagger-ui .headers-wrapper { margin: 12px 0 20px; }
.swagger-ui table.headers td { padding: 4px 12px 4px 0; }
.swagger-ui table.headers p { margin: 0; font: 13px/1.5 sans-serif; }
@media (max-width: 640px) {
  .swagger-ui .wrapper { padding: 0 12px; }
  .swagger-ui .info .title { font-size: 26px; }
  .swagger-ui .opblock .opblock-summary-method { min-width: 48px; }
  .swagger-ui .opblock-tag { flex-wrap: wrap; }
  .swagger-ui .opblock-tag small { order: 1; flex: 1 0 100%; padding: 0; }
  .swagger-ui .opblock-tag .expand-operation { margin-left: auto; }
  .swagger-ui :is(table.parameters, table.responses-table),
  .swagger-ui :is(table.parameters, table.responses-table) > tbody,
  .swagger-ui :is(table.parameters, table.responses-table) > tbody > tr,
  .swagger-ui :is(table.parameters, table.responses-table) > tbody > tr > td:not(.response-col_links) { display: block; width: auto; max-width: none; }
  .swagger-ui :is(table.parameters, table.responses-table) > thead { display: none; }
  .swagger-ui .response-col_status { font-weight: 700; }
  .swagger-ui .table-container, .swagger-ui .responses-inner { padding: 12px; }
}
`;
