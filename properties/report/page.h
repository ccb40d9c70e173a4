// What the HTML pages have in common.
#pragma once

#include <string>

namespace splitcheck {

// A mustache template for a page that needs no other file and runs no script. It takes `title`,
// `verdict`, `headline` and a list of `remarks`, which come before `body`.
inline std::string PageTemplate(const char* style, const char* body) {
  return std::string(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>splitcheck: {{title}}</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1f24; background: #fff; max-width: 64rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.15rem; padding: .7rem 1rem; background: #fdecea; white-space: pre-wrap }
h1.pass { background: #e4f5e7 }
h2 { font-size: 1.1rem; margin-top: 2.2rem; padding-top: 1rem; border-top: 1px solid #d0d7de })") +
         style + R"(</style></head><body>
<h1 class="{{verdict}}">{{headline}}</h1>
{{#remarks}}<p>{{.}}</p>{{/remarks}})" +
         body + "</body></html>\n";
}

}  // namespace splitcheck
