/* Runs a Lua script. Usage: lua SCRIPT FILE, where the script finds FILE as arg[1]. */
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
#include <time.h>

/* Lua seeds its hashes and its sort from the clocks. These stand still, so that runs repeat. */
time_t time(time_t *now) // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    return now ? *now = 0 : 0;
}

clock_t clock(void)
{
    return 0;
}

int main(int argc, char **argv)
{
    lua_State *lua = luaL_newstate();
    if (argc != 3 || !lua)
        return 2;
    luaL_openlibs(lua);
    lua_newtable(lua);
    lua_pushstring(lua, argv[2]);
    lua_rawseti(lua, -2, 1);
    lua_setglobal(lua, "arg");
    if (!luaL_dofile(lua, argv[1]))
        return 0;
    fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    return 1;
}
