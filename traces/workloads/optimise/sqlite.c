/* Runs a file of SQL in a database in memory, and prints the rows. */
#include <sqlite3.h>
#include <stdio.h>

static int print_row(void *unused, int count, char **values, char **names)
{
    (void)unused;
    (void)names;
    for (int i = 0; i < count; i++)
        printf("%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
    return 0;
}

int main(void)
{
    static char script[1 << 16];
    sqlite3 *database;
    if (!fread(script, 1, sizeof script - 1, stdin) || sqlite3_open(":memory:", &database))
        return 1;
    if (sqlite3_exec(database, script, print_row, NULL, NULL) == SQLITE_OK)
        return sqlite3_close(database);
    fprintf(stderr, "%s\n", sqlite3_errmsg(database));
    return 1;
}
