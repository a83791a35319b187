/* The classes of ASCII characters. */
#include <ctype.h>

static int within(int c, int first, int last)
{
    return c >= first && c <= last;
}

int isdigit(int c)
{
    return within(c, '0', '9');
}

int islower(int c)
{
    return within(c, 'a', 'z');
}

int isupper(int c)
{
    return within(c, 'A', 'Z');
}

int isprint(int c)
{
    return within(c, ' ', '~');
}

int isalpha(int c)
{
    return islower(c) || isupper(c);
}

int isalnum(int c)
{
    return isalpha(c) || isdigit(c);
}

int ispunct(int c)
{
    return isprint(c) && c != ' ' && !isalnum(c);
}

int isspace(int c)
{
    return c == ' ' || within(c, '\t', '\r');
}

int isxdigit(int c)
{
    return isdigit(c) || within(tolower(c), 'a', 'f');
}

int tolower(int c)
{
    return isupper(c) ? c - 'A' + 'a' : c;
}

int toupper(int c)
{
    return islower(c) ? c - 'a' + 'A' : c;
}
