import { expect, test } from 'vitest';
import { htmlToText } from '../../shared/html.ts';

test.each([
  ['blocks become lines', '<h1>One</h1><p>Two<br>three</p><ul><li>a<li>b</ul>', 'One\nTwo\nthree\na\nb'],
  ['inline tags split no word', '<b>un</b>safe <a href="/x">link</a>', 'unsafe link'],
  ['scripts, styles and comments go', '<style>p{}</style>a<script>b("<p>")</script><!-- c -->d', 'ad'],
  ['entities are decoded once', '&lt;b&gt; &amp;amp; &#8211;&nbsp;x', '<b> &amp; – x'],
  ['source line breaks are spaces', '<p>a\r\n   b</p>', 'a b'],
  ['preformatted lines stay', '<pre>a\nb</pre>', 'a\nb'],
  ['table cells stay apart', '<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>', 'a b\nc'],
  ['a comparison is no tag', '1 < 2', '1 < 2'],
  ['half a surrogate pair is replaced', 'a\ud83d', 'a\ufffd'],
])('%s', (_name, html, text) => {
  expect(htmlToText(html)).toBe(text);
});
