// The standard library's threads, whose wrappers lie between the program and its calls.
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <thread>

static std::mutex lock;
static std::shared_mutex shelf;
static std::condition_variable condition;
static std::map<int, long> squares;
int *volatile numbers;

static void visit()
{
    std::shared_lock<std::shared_mutex> reading(shelf);      // reads
    std::unique_lock<std::mutex> guard(lock);                // locks
    condition.wait_for(guard, std::chrono::milliseconds(1)); // waits
    squares[3] = 9;                                          // inserts
    numbers = new int[1000];                                 // makes
}

int main()
{
    std::thread(visit).join();
}
