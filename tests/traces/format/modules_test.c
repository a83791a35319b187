/* The module map answers for a time as well as an address. */
#include "traces/format/modules.h"

#include "tests/support/unit.h"

static void map_at(hl_module_map *map, uint64_t time, const char *path, uint64_t start,
                   uint64_t end)
{
    hl_error err;
    assert_ok(hl_module_map_add(map, &(hl_module){path, start, end}, time, &err));
}

static const char *path_at(const hl_module_map *map, uint64_t address, uint64_t time)
{
    const hl_mapped_module *found = hl_module_map_find(map, address, time);
    return found ? found->module.path : "nothing";
}

static void a_later_mapping_hides_only_what_it_overlaps(void **state)
{
    hl_module_map map = {0};
    map_at(&map, 10, "a", 0x1000, 0x3000);
    map_at(&map, 20, "b", 0x2000, 0x4000);
    map_at(&map, 30, "a", 0x1000, 0x3000);
    assert_string_equal(path_at(&map, 0x2000, 19), "a");
    assert_string_equal(path_at(&map, 0x2000, 20), "b");
    assert_string_equal(path_at(&map, 0x1fff, 20), "a");
    assert_string_equal(path_at(&map, 0x2000, 30), "a");
    assert_string_equal(path_at(&map, 0x3000, 30), "b");
    assert_string_equal(path_at(&map, 0x4000, 30), "nothing");
    assert_string_equal(path_at(&map, 0x2000, 0), "a"); /* the first to come */
    assert_int_equal(map.modules.count, 2);
    hl_module_map_free(&map);
}

static void only_different_code_starts_a_layer(void **state)
{
    hl_module_map map = {0};
    map_at(&map, 0, "", 0x1000, 0x2000);
    map_at(&map, 1, "", 0x1000, 0x8000);
    map_at(&map, 2, "a", 0x8000, 0x9000);
    map_at(&map, 3, "b", 0x8000, 0x9000);
    assert_int_equal(hl_module_map_epoch(&map, 2), 0);
    assert_int_equal(hl_module_map_epoch(&map, 3), 1);
    assert_int_equal(hl_module_map_find(&map, 0x1000, 3)->layer, 0);
    assert_int_equal(hl_module_map_find(&map, 0x8000, 3)->layer, 1);
    hl_module_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_mapping_hides_only_what_it_overlaps),
        cmocka_unit_test(only_different_code_starts_a_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
