// The standard library's ways to order threads. Each argument is a scene; all but "racy" are
// correct.
#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <semaphore.h>
#include <shared_mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <unistd.h>

using namespace std::chrono_literals;

int initialised, timed, shared_timed, signalled, joined, published, attempts, racy;

static void use(int value)
{
    asm volatile("" ::"r"(value));
}

template <class Function> static void twice(Function function)
{
    std::thread first(function), second(function);
    first.join();
    second.join();
}

struct Settings {
    int id = getpid();
    Settings()
    {
        if (attempts++ == 0)
            throw std::runtime_error("the first attempt fails");
    }
};

static void local_static()
{
    twice([] {
        for (int i = 0; i < 3; i++)
            try {
                static Settings only;
                use(only.id);
            } catch (const std::runtime_error &) {
            }
    });
    if (attempts != 2)
        abort();
}

static void once()
{
    std::once_flag flag;
    twice([&] {
        std::call_once(flag, [] { initialised++; });
        use(initialised);
    });
}

static void timed_locks()
{
    std::timed_mutex mutex;
    twice([&] {
        if (std::unique_lock<std::timed_mutex> held{mutex, 600s})
            timed++;
    });
    std::shared_timed_mutex shared;
    twice([&] {
        if (std::unique_lock<std::shared_timed_mutex> held{shared,
                                                           std::chrono::system_clock::now() + 600s})
            shared_timed++;
    });
    sem_t semaphore;
    sem_init(&semaphore, 0, 1);
    twice([&] {
        timespec limit = {time(nullptr) + 600, 0};
        sem_timedwait(&semaphore, &limit);
        signalled++;
        sem_post(&semaphore);
    });
    if (timed + shared_timed + signalled != 6)
        abort();
}

static void timed_join()
{
    pthread_t thread;
    pthread_create(
        &thread, nullptr, [](void *) -> void * { return &++joined; }, nullptr);
    timespec limit = {time(nullptr) + 600, 0};
    pthread_timedjoin_np(thread, nullptr, &limit);
    use(joined);
}

// With a delay, the value is there before it is asked for, and `get` calls nothing.
static void future(useconds_t delay)
{
    std::promise<int> promise;
    auto result = promise.get_future();
    std::thread setter([&] { promise.set_value(3); });
    usleep(delay);
    use(result.get());
    setter.join();
}

static void last_owner()
{
    auto text = std::make_shared<std::string>(100, 'x');
    std::thread first([text] { use((*text)[0]), usleep(20000); });
    std::thread second([text] { use((*text)[1]), usleep(60000); });
    text.reset();
    first.join();
    second.join();
}

static void flag()
{
    std::atomic<bool> ready{false};
    std::thread writer([&] {
        published = 1;
        ready.store(true, std::memory_order_release);
    });
    while (!ready.load(std::memory_order_acquire))
        usleep(1000);
    use(published);
    writer.join();
}

static void race()
{
    twice([] {
        racy++; /* racy */
    });
}

int main(int argc, char **argv)
{
    std::string scene = argc > 1 ? argv[1] : "";
    if (scene == "visible")
        local_static(), once(), timed_locks(), timed_join();
    else if (scene == "hidden")
        future(0), future(50000), last_owner(), flag();
    else if (scene == "racy")
        race();
}
