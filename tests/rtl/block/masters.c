/* An AXI4-Lite manager and a Wishbone master. Lines that carry nothing valid carry noise. */
#include "tests/rtl/block/bench.h"

enum {
    TIMEOUT = 1000, /* cycles; the longest wait is for a table to halve */
    SLVERR = 2,
};

static bool is_due(const transfer *t, unsigned delay)
{
    return t && !t->done && t->age >= delay;
}

static void drive_axi(bench *b, const transfer *write, const transfer *read)
{
    bench_pins *pins = &b->pins;
    uint64_t noise = random_below(&b->seed, 0);
    pins->awvalid = write && is_due(write, write->address_delay) && !write->address_sent;
    pins->wvalid = write && is_due(write, write->data_delay) && !write->data_sent;
    pins->arvalid = read && is_due(read, read->address_delay) && !read->address_sent;
    pins->bready = write ? is_due(write, write->response_delay) : noise >> 20 & 1;
    pins->rready = read ? is_due(read, read->response_delay) : noise >> 21 & 1;
    pins->awaddr = pins->awvalid ? write->offset : noise & 0xff;
    pins->araddr = pins->arvalid ? read->offset : noise >> 8 & 0xff;
    pins->strobes = (pins->wvalid ? ~write->skipped_bytes : noise >> 16) & 15;
    pins->wdata = pins->wvalid ? write->data : noise >> 32;
}

/* A response must follow its request, and then stand unchanged until it is taken. */
static void take_response(transfer *t, bool valid, bool ready, uint64_t response, uint32_t data)
{
    if (!t || t->done) {
        assert_false(valid);
        return;
    }
    if (t->answered)
        assert_true(valid && t->refused == (response == SLVERR) && t->data == data);
    if (!valid)
        return;
    assert_true(t->address_sent && (t->data_sent || !t->writes));
    assert_true(response == 0 || response == SLVERR);
    t->answered = true;
    t->refused = response == SLVERR;
    t->data = data;
    t->done = ready;
}

static void advance_axi(bench *b, transfer *write, transfer *read)
{
    const bench_pins *pins = &b->pins;
    drive_axi(b, write, read);
    bench_run(b, 1);
    take_response(write, pins->bvalid, pins->bready, pins->bresp, write ? write->data : 0);
    take_response(read, pins->rvalid, pins->rready, pins->rresp, pins->rdata);
    if (write) {
        write->address_sent |= pins->awvalid && pins->awready;
        write->data_sent |= pins->wvalid && pins->wready;
    }
    if (read)
        read->address_sent |= pins->arvalid && pins->arready;
}

static void advance_wishbone(bench *b, transfer *t)
{
    bench_pins *pins = &b->pins;
    uint64_t noise = random_below(&b->seed, 0);
    bool asks = t && is_due(t, t->address_delay);
    pins->cyc = asks || (noise >> 20 & 1);
    pins->stb = asks || (!pins->cyc && noise >> 21 & 1);
    pins->we = asks ? t->writes : noise >> 22 & 1;
    pins->awaddr = asks ? t->offset : noise & 0xff;
    pins->strobes = (asks ? ~t->skipped_bytes : noise >> 16) & 15;
    pins->wdata = asks && t->writes ? t->data : noise >> 32;
    bench_run(b, 1);
    assert_in_range(pins->ack + pins->err, 0, asks);
    assert_int_equal(pins->stall, !pins->ack && !pins->err);
    if (asks && !pins->stall) {
        t->done = true;
        t->refused = pins->err;
        t->data = t->writes ? t->data : pins->rdata;
        pins->stb = 0;
    }
}

void bench_advance(bench *b, transfer *write, transfer *read)
{
    if (bench_has_axi(b))
        advance_axi(b, write, read);
    else
        advance_wishbone(b, write ? write : read);
    if (write)
        assert_in_range(write->age++, 0, TIMEOUT);
    if (read)
        assert_in_range(read->age++, 0, TIMEOUT);
}

transfer bench_transfer(bench *b, transfer asked)
{
    while (!asked.done)
        bench_advance(b, asked.writes ? &asked : NULL, asked.writes ? NULL : &asked);
    return asked;
}

static uint32_t with_delays(bench *b, transfer asked)
{
    if (random_below(&b->seed, 2)) {
        asked.address_delay = random_below(&b->seed, 4);
        asked.data_delay = random_below(&b->seed, 4);
        asked.response_delay = random_below(&b->seed, 12);
    }
    transfer result = bench_transfer(b, asked);
    assert_false(result.refused);
    return result.data;
}

uint32_t bench_read(void *context, uint32_t offset)
{
    return with_delays(context, (transfer){.offset = offset});
}

void bench_write(void *context, uint32_t offset, uint32_t value)
{
    with_delays(context, (transfer){.writes = true, .offset = offset, .data = value});
}
