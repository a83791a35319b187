// Locks in every kind of place, each taken through the standard library's wrappers.
#include <array>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

namespace bank
{
struct account {
    long balance;
    std::mutex guard;
};
account accounts[2][3];
std::array<std::shared_mutex, 4> stripes;
} // namespace bank

static void work(bank::account *own)
{
    static std::recursive_mutex once;
    std::lock_guard<std::mutex> first(bank::accounts[1][2].guard); // the guard
    std::shared_lock<std::shared_mutex> second(bank::stripes[3]);
    std::lock_guard<std::recursive_mutex> third(once);
    std::unique_lock<std::mutex> fourth(own->guard);
}

// GCC describes the lambda within the constructor, though their code lies apart.
struct pool {
    std::mutex queue;
    pool()
    {
        auto serve = [this]() __attribute__((noinline, used))
        {
            std::lock_guard<std::mutex> guard(queue); // the lambda
        };
        serve();
    }
};

int main()
{
    auto own = std::make_unique<bank::account>(); // the account
    std::vector<char> buffer(12345);              // the buffer
    static pool workers;
    std::thread worker(work, own.get());
    worker.join(); // the join
    return buffer.at(own->balance);
}
