/* The loop that docs/walkthrough.md follows. Only what runs between the two marks is recorded. */
#include <hotloop/marks.h>

int main(void)
{
    int common = 0, rare = 0;
    HOTLOOP_START();
    for (int i = 0; i < 1000; i++) {
        if (i % 4 == 3)
            rare++;
        else
            common++;
    }
    HOTLOOP_STOP();
    return common == 3 * rare ? 0 : 1;
}
