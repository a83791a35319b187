/* A correct OpenMP program, in which Helgrind sees races. */
int squares[30], total;

int main(void)
{
#pragma omp parallel for num_threads(3)
    for (int i = 0; i < 30; i++) {
        squares[i] = i * i;
#pragma omp critical
        total += i;
    }
    return squares[29] != 29 * 29 || total != 435;
}
