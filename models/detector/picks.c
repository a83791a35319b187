/*
 * Bit n + 64 of the random string is the sum of bits n, n + 17, n + 28 and n + 47. Squaring the
 * polynomial doubles all those distances, so the same holds of whole bytes, of pairs of bytes, and
 * so on. The longer the string is, the more of it follows at once from what is known.
 */
#include "models/detector/picks.h"

typedef uint8_t bytes __attribute__((vector_size(16)));

static bytes bytes_at(const uint8_t *place)
{
    bytes some;
    memcpy(&some, place, sizeof some);
    return some;
}

/* Writes at least `length` bytes, and at least 64. It may write 15 more. */
static void fill(uint8_t *string, size_t length, uint64_t state)
{
    for (size_t i = 0; i < 64; i++, state = hl_random_next(state))
        string[i] = (uint8_t)state;
    for (size_t known = 64, unit = 1; known < length; unit *= 2) {
        for (; known < length && known < 128 * unit; known += sizeof(bytes)) {
            const uint8_t *from = string + known - 64 * unit;
            bytes sum = bytes_at(from) ^ bytes_at(from + 17 * unit) ^ bytes_at(from + 28 * unit) ^
                        bytes_at(from + 47 * unit);
            memcpy(string + known, &sum, sizeof sum);
        }
    }
}

void hl_picks_find(hl_picks *picks, const hl_scaler *scaler, size_t most)
{
    uint64_t fraction = hl_scaler_fraction(scaler);
    picks->scale = scaler->scale;
    picks->tried = (scaler->tries - scaler->tries_at_rescale) & fraction;
    size_t room = ((size_t)HL_MOST_BLOCKS << scaler->scale) - picks->tried;
    picks->paths = most < room ? most : room;
    size_t reach = picks->tried + picks->paths, last = reach >> scaler->scale;
    fill(picks->random, last + sizeof(uint64_t), scaler->random);
    picks->first = (scaler->random & fraction) < picks->tried;
    picks->end = last + ((hl_picks_random(picks, last) & fraction) < (reach & fraction));
}

void hl_picks_advance(const hl_picks *picks, hl_scaler *scaler, size_t paths)
{
    scaler->tries += paths;
    scaler->random = hl_picks_random(picks, (picks->tried + paths) >> picks->scale);
}
