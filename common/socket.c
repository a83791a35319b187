/* The socket is abstract, so that a process finds it whatever its folder, root or descriptors. */
#include "common/socket.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/parent.h"

hl_status hl_socket_listen(int *listener, char name[HL_SOCKET_NAME_SIZE], hl_error *err)
{
    unsigned long long random[2];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return hl_fail_errno(err, "cannot name the recorder's socket");
    int length = snprintf(name, HL_SOCKET_NAME_SIZE, "hotloop-%llx%llx", random[0], random[1]);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path + 1, name, (size_t)length);
    socklen_t size = (socklen_t)sizeof address.sun_family + 1 + (socklen_t)length;

    *listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*listener < 0 || bind(*listener, (struct sockaddr *)&address, size) != 0 ||
        listen(*listener, SOMAXCONN) != 0)
        return hl_fail_errno(err, "cannot make the recorder's socket");
    return HL_OK;
}

/*
 * The program may have changed its user. Its orphans come to us, the subreaper, so their line of
 * parents leads here too; a second try finds it if a parent ended during the first.
 */
static bool is_descendant(pid_t process)
{
    for (int tries = 0; tries < 2; tries++)
        for (pid_t each = hl_parent_of(process); each; each = hl_parent_of(each))
            if (each == getpid())
                return true;
    return false;
}

hl_status hl_socket_accept(int *connection, int listener, hl_error *err)
{
    *connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (*connection < 0 && (errno == EAGAIN || errno == ECONNABORTED))
        return HL_END;
    if (*connection < 0)
        return hl_fail_errno(err, "cannot record one more process");
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(*connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
        (peer.uid == geteuid() || is_descendant(peer.pid)))
        return HL_OK;
    close(*connection);
    *connection = -1;
    return HL_END;
}

bool hl_socket_send(int connection, const void *data, size_t size, int fd)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {
        .msg_iov = &(struct iovec){(void *)data, size},
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = sizeof control,
    };
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(rights), &fd, sizeof(int));
    return sendmsg(connection, &message, MSG_NOSIGNAL) == (ssize_t)size;
}
