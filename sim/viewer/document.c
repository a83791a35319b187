/* Script and style are inline and allowed by their hashes, so nothing else can run or load. */
#include "sim/viewer/document.h"

#include <sha2.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/locate.h"
#include "common/text.h"
#include "sim/viewer/base64.h"

static hl_status load(char **text, const char *name, hl_error *err)
{
    char path[PATH_MAX];
    if (hl_locate_resource(name, path, err) != HL_OK)
        return hl_fail(err, "this build has no viewer; run 'make viewer'");
    FILE *stream = fopen(path, "re");
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    size_t capacity = 0;
    bool whole = getdelim(text, &capacity, '\0', stream) > 0 && feof(stream);
    fclose(stream);
    return whole ? HL_OK : hl_fail(err, "%s is damaged; remove it and run 'make viewer'", path);
}

typedef struct hash {
    char text[HL_BASE64_LENGTH(SHA256_DIGEST_LENGTH) + 1];
} hash;

static hash hash_of(const char *text)
{
    SHA2_CTX context;
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256Init(&context);
    SHA256Update(&context, (const uint8_t *)text, strlen(text));
    SHA256Final(digest, &context);
    hash out;
    hl_base64_encode(out.text, digest, sizeof digest);
    return out;
}

hl_status hl_document_load(hl_document *document, hl_error *err)
{
    *document = (hl_document){0};
    HL_TRY(load(&document->script, "viewer/page.js", err));
    HL_TRY(load(&document->style, "viewer/page.css", err));
    document->policy = hl_text_format(
        "default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
        hash_of(document->script).text, hash_of(document->style).text);
    return document->policy ? HL_OK : hl_fail_memory(err);
}

char *hl_document_html(const hl_document *document, const char *report)
{
    static const char icon[] =
        "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
        "%3Ccircle cx='8' cy='8' r='5.5' fill='none' stroke='%23d55e00' stroke-width='3'/%3E"
        "%3C/svg%3E";
    return hl_text_format(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"%s%s\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>hotloop</title>\n<link rel=\"icon\" href=\"%s\">\n<style>%s</style>\n</head>\n"
        "<body>\n<noscript>This page needs JavaScript.</noscript>\n"
        "<script type=\"application/json\" id=\"report\">%s</script>\n"
        "<script>%s</script>\n</body>\n</html>\n",
        document->policy, report ? "" : "; connect-src 'self'", icon, document->style,
        report ? report : "null", document->script);
}

void hl_document_free(hl_document *document)
{
    free(document->script);
    free(document->style);
    free(document->policy);
    *document = (hl_document){0};
}
