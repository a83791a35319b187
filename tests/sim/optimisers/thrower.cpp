// Recursion, exceptions, a signal, templates and a loop that is vectorised.
#include <csignal>

namespace
{

volatile int sink;
int numbers[1024];

template <typename T> T clamp(T value, T most)
{
    if (value > most)
        sink = 1;
    return value > most ? most : value;
}

template <typename T> T twice_clamped(T value)
{
    return clamp(value, 900) + clamp(value, 100);
}

__attribute__((noinline)) int descend(int depth)
{
    if (depth % 97 == 96)
        throw depth;
    if (depth % 5 == 0)
        return 0;
    sink = descend(depth + 1);
    return sink + 1;
}

__attribute__((noinline)) void add_to_all(int count, int more)
{
    for (int i = 0; i < count; i++)
        numbers[i] += more;
}

} // namespace

int main()
{
    std::signal(SIGUSR1, [](int) { sink = 2; });
    for (int i = 0; i < 1000; i++) {
        try {
            add_to_all(i, descend(i) + twice_clamped(i));
        } catch (int) {
            std::raise(SIGUSR1);
        }
    }
    return numbers[1023];
}
