/* The fields with which an engine's row begins, whether it is of one window or of SimPoint's. */
#ifndef HL_SIM_REPORT_ENGINE_FIELDS_H
#define HL_SIM_REPORT_ENGINE_FIELDS_H

/* They are computed from `outcome`. */
// clang-format off
#define HL_ENGINE_FIELDS(F) \
    F(engine,       TEXT,  JSON,          NOT_IN_JSON) \
    F(scores,       GROUP(hl_score_fields), JSON, \
      json_object_update_new(row, hl_json_scores(&outcome->scores))) \
    F(storage_bits, COUNT, SHOW(1, NULL), NOT_IN_JSON) \
    F(cycles,       COUNT, SHOW(2, NULL), outcome->cycles) \
    F(dropped,      COUNT, SHOW(3, NULL), outcome->dropped)
// clang-format on

#define HL_ENGINE_SCREEN "engine, overlap, ceiling, top_weight, aliased, *"

#endif
