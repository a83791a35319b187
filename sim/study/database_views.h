/* The views through which people read a results database. */
#ifndef HL_SIM_STUDY_DATABASE_VIEWS_H
#define HL_SIM_STUDY_DATABASE_VIEWS_H

#include "sim/study/sql.h"

/* Follows a FROM that has a column `variant`, to order by `rank` as the study file does. */
#define HL_WITH_VARIANT_RANK                                                                       \
    "LEFT JOIN (SELECT name AS variant, min(position) AS rank FROM variants GROUP BY name)"        \
    " USING (variant)"

/* Drops the views and makes them anew, from the table `columns`. It belongs in a transaction. */
hl_status hl_views_create(hl_database *db, hl_error *err);

/*
 * The SELECT behind the view `means`, but over only those rows of `all_points` that meet
 * `condition`. The caller frees it, even on failure.
 */
hl_status hl_views_means(hl_database *db, char **out, const char *condition, hl_error *err);

/* The same, with the columns of `syntheses`, and a row for each flow that a design has there. */
hl_status hl_views_means_with_figures(hl_database *db, char **out, const char *condition,
                                      hl_error *err);

#endif
