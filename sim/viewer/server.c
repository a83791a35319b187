/*
 * There are two kinds of URL: "/SECRET/" is the page, and "/SECRET/api/ENDPOINT?PARAMETERS" is a
 * request. No part of a request ever names a file.
 *
 * Every user of the machine can reach loopback, hence the secret. It is in the path, since a
 * browser would send a cookie to other users' servers too, whatever their port.
 */
#include "sim/viewer/server.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

#include "common/text.h"
#include "sim/viewer/endpoints.h"

#define API "api/"

enum {
    IDLE_SECONDS = 600,
    SECRET_DIGITS = 32, /* hexadecimal */
};

struct hl_server {
    hl_viewer *viewer;
    char *page, *policy;
    uint16_t port;
    char root[SECRET_DIGITS + sizeof "//"]; /* the page's path */
    struct MHD_Daemon *daemon;
};

typedef struct reply {
    unsigned code;
    const char *type;
    char *body; /* to be freed; NULL if memory ran out */
} reply;

static reply json_reply(unsigned code, json_t *value)
{
    reply out = {code, "application/json", hl_answer_text(value)};
    json_decref(value);
    return out;
}

static reply refusal(unsigned code, const char *reason)
{
    return json_reply(code, json_pack("{so}", "error", hl_json_text(reason)));
}

/*
 * Another site can point its own name at 127.0.0.1, but the browser then sends that name. Any port
 * will do, since a tunnel may have another at its near end.
 */
static bool is_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < HL_LENGTH(names); i++) {
        if (strncasecmp(host, names[i], strlen(names[i])) != 0)
            continue;
        const char *rest = host + strlen(names[i]);
        uint64_t port;
        return !*rest || (*rest == ':' && hl_text_digits(rest + 1, 10, &port));
    }
    return false;
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Another site could not read an answer, but it could time one, or keep us busy. */
static bool is_from_another_site(struct MHD_Connection *connection)
{
    const char *site = header(connection, "Sec-Fetch-Site");
    return site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0;
}

static enum MHD_Result take_parameter(void *parameters, enum MHD_ValueKind kind, const char *name,
                                      const char *value)
{
    (void)kind;
    json_object_set_new(parameters, name, hl_json_text(value ? value : ""));
    return MHD_YES;
}

static reply ask(hl_server *server, struct MHD_Connection *connection, const char *endpoint)
{
    json_t *parameters = json_object(), *answer;
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, take_parameter, parameters);
    hl_error err;
    hl_status status = hl_viewer_ask(server->viewer, endpoint, parameters, &answer, &err);
    json_decref(parameters);
    if (status == HL_OK)
        return json_reply(MHD_HTTP_OK, answer);
    return refusal(status == HL_MISUSE ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_INTERNAL_SERVER_ERROR,
                   err.message);
}

/* The time that this takes does not tell how much of a guess was right. */
static bool has_secret(const hl_server *server, const char *url)
{
    size_t length = strlen(server->root);
    if (strnlen(url, length) < length)
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= url[i] ^ server->root[i];
    return !difference;
}

static reply route(hl_server *server, struct MHD_Connection *connection, const char *url,
                   const char *method)
{
    if (!has_secret(server, url))
        return refusal(MHD_HTTP_FORBIDDEN, "use the whole address that 'hotloop view' printed");
    url += strlen(server->root);
    if (!is_loopback(header(connection, MHD_HTTP_HEADER_HOST)))
        return refusal(MHD_HTTP_FORBIDDEN, "the Host header must name this machine's loopback");
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "the viewer changes nothing");
    if (!*url)
        return (reply){MHD_HTTP_OK, "text/html; charset=utf-8", strdup(server->page)};
    if (strncmp(url, API, strlen(API)) != 0)
        return refusal(MHD_HTTP_NOT_FOUND, "there is no such page");
    if (is_from_another_site(connection))
        return refusal(MHD_HTTP_FORBIDDEN, "only the viewer's own page may ask");
    return ask(server, connection, url + strlen(API));
}

static enum MHD_Result send_reply(const hl_server *server, struct MHD_Connection *connection,
                                  reply what)
{
    struct MHD_Response *response =
        what.body
            ? MHD_create_response_from_buffer(strlen(what.body), what.body, MHD_RESPMEM_MUST_FREE)
            : NULL;
    if (!response) {
        free(what.body);
        return MHD_NO;
    }
    const char *const headers[][2] = {
        {"Content-Type", what.type},
        {"Content-Security-Policy", server->policy},
        {"X-Content-Type-Options", "nosniff"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "no-referrer"},
        {"Cache-Control", "no-store"},
        {"Allow", "GET, HEAD"},
    };
    enum MHD_Result result = MHD_YES;
    for (size_t i = 0; i < HL_LENGTH(headers) && result == MHD_YES; i++)
        result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
    if (result == MHD_YES)
        result = MHD_queue_response(connection, what.code, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **seen)
{
    (void)version, (void)upload;
    /* A reply at the first call, which comes before any body, would close the connection. */
    if (!*seen || *upload_size) {
        *seen = server;
        *upload_size = 0;
        return MHD_YES;
    }
    return send_reply(server, connection, route(server, connection, url, method));
}

/* We make the socket ourselves, to be able to say why that failed. */
static hl_status listen_on(int socket_fd, uint16_t *port, hl_error *err)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int yes = 1;
    if (setsockopt(socket_fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(socket_fd, (struct sockaddr *)&address, size) != 0 ||
        listen(socket_fd, SOMAXCONN) != 0 ||
        getsockname(socket_fd, (struct sockaddr *)&address, &size) != 0)
        return hl_fail_errno(err, "cannot listen on 127.0.0.1:%u", *port);
    *port = ntohs(address.sin_port);
    return HL_OK;
}

static hl_status start(hl_server *server, const hl_document *document, hl_error *err)
{
    uint64_t secret[2];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return hl_fail_errno(err, "cannot make a secret for the address");
    snprintf(server->root, sizeof server->root, "/%016" PRIx64 "%016" PRIx64 "/", secret[0],
             secret[1]);
    server->page = hl_document_html(document, NULL);
    server->policy =
        hl_text_format("%s; connect-src 'self'; frame-ancestors 'none'", document->policy);
    if (!server->page || !server->policy)
        return hl_fail_memory(err);
    int socket_fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (socket_fd < 0)
        return hl_fail_errno(err, "cannot make a socket");
    hl_status status = listen_on(socket_fd, &server->port, err);
    if (status == HL_OK)
        server->daemon =
            MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, handle,
                             server, MHD_OPTION_LISTEN_SOCKET, socket_fd,
                             MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (server->daemon)
        return HL_OK;
    close(socket_fd);
    return status == HL_OK ? hl_fail(err, "cannot start the web server") : status;
}

hl_status hl_server_start(hl_server **out, hl_viewer *viewer, const hl_document *document,
                          uint16_t port, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    **out = (hl_server){.viewer = viewer, .port = port};
    hl_status status = start(*out, document, err);
    if (status != HL_OK) {
        hl_server_stop(*out);
        *out = NULL;
    }
    return status;
}

char *hl_server_address(const hl_server *server, const char *link)
{
    return hl_text_format("http://127.0.0.1:%u%s%s%s", server->port, server->root,
                          *link && *link != '#' ? "#" : "", link);
}

void hl_server_stop(hl_server *server)
{
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    free(server->page);
    free(server->policy);
    free(server);
}
